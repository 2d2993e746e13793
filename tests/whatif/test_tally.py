from kula_log.analysis.whatif_tally import Tally
from msgspec.structs import replace

import kula_log
from engine.header import Simulation


def test_a_whatif_keeps_apart_the_games_that_a_question_does(play):
    game = play("players Ana, Ben\nend").game
    setups = [("random", {}), ("random", {}), ("taker", {}), ("taker", {"colours": 4})]
    games, tally = [game], Tally()
    for number, (bot, model) in enumerate(setups):
        played = Simulation(1, number, (bot, bot), model)
        games.append(
            replace(game, header=replace(game.header, origin="simulated", simulation=played))
        )
    for each in games:
        tally.add(kula_log.whatif(each, {}))
    counted = {group: found["games"] for group, found in tally.counts.items()}
    assert list(counted.values()) == [1, 2, 1, 1]
    with kula_log.temporary_archive(games, jobs=1) as archive:
        assert kula_log.ask(archive, "seats").census.groups == counted
