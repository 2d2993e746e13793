"""The engine, its ledger and SQL tell one story, under odd settings too."""

from collections import Counter

from hypothesis import Phase, given, settings, strategies as st

import kula_log
from kula_log.archive import temporary_archive
from tests.archive.helpers import rows
from tests.strategies import played_games


# Many games to an example, since making an archive costs more than filling it; and so no
# shrinking, which would take minutes.
@settings(max_examples=4, phases=[Phase.generate])
@given(st.lists(played_games(), min_size=12, max_size=12))
def test_engine_totals_ledger_sums_and_sql_sums_agree(games):
    totals, sums = Counter(), Counter()
    for game in set(games):
        result = kula_log.replay(game)
        for player in result.players:
            for track in ("prestige", "vp", "fish", "shells"):
                totals[game.id, player.name, track] = getattr(player, track) or 0
        for row in result.ledger:
            if row.track in ("prestige", "vp") or result.state.tracks_resources:
                sums[game.id, row.player, row.track] += row.amount
    assert sums == totals

    with temporary_archive(games, jobs=1) as archive:
        for query in (
            "SELECT game_id, player, track, sum(amount) FROM ledger JOIN games USING (game_id)"
            " WHERE track IN ('prestige', 'vp') OR tracks_resources GROUP BY ALL",
            "SELECT game_id, player, track, total FROM players"
            " UNPIVOT (total FOR track IN (prestige, vp, fish, shells))",
        ):
            assert Counter({row[:3]: row[3] for row in rows(archive, query)}) == totals
        assert archive.game(games[0].id) == games[0]
