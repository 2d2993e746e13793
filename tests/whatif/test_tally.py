from msgspec.structs import replace

import kula_log
from engine.header import Simulation
from kula_log.render.document import Headline
from kula_log.reports.whatif_season import season_blocks


def test_a_whatif_keeps_apart_the_games_that_a_question_does(play):
    game = play("players Ana, Ben\nend").game
    setups = [("random", {}), ("random", {}), ("taker", {}), ("taker", {"colours": 4})]
    games = [game]
    for number, (bot, model) in enumerate(setups):
        played = Simulation(1, number, (bot, bot), model)
        games.append(
            replace(game, header=replace(game.header, origin="simulated", simulation=played))
        )
    blocks = season_blocks(kula_log.whatif(each, {}) for each in games)
    counted = [int(each.text.split()[0]) for each in blocks if isinstance(each, Headline)]
    assert counted == [1, 2, 1, 1]
    with kula_log.temporary_archive(games, jobs=1) as archive:
        assert sorted(kula_log.ask(archive, "seats").census.groups.values()) == sorted(counted)
