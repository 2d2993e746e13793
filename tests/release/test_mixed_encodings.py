"""The released recorder added to a Windows-1252 log in UTF-8 whenever a line needed it."""

from pathlib import Path

import pytest

import kula_log

LOG = Path(__file__).parents[1] / "fixtures" / "v1" / "mixed-encodings.kula"


def test_the_frozen_log_still_holds_both_encodings():
    data = LOG.read_bytes()
    assert "players Zoë, José, Søren\r\n".encode("cp1252") in data
    assert "Søren explores Tonga > Mānuka\r\n".encode() in data


@pytest.mark.parametrize(
    "read",
    [kula_log.read, lambda path: kula_log.parse(path.read_bytes())[0]],
    ids=["file", "bytes"],
)
def test_it_opens_whole_with_its_id_names_and_totals(read):
    game = read(LOG)
    result = kula_log.replay(game)
    assert not result.problems
    assert (game.id, game.title, len(game.events)) == ("c9191fdd45f07ca2", "Soirée at Zoë’s", 7)
    assert game.events[3].route == ("Tonga", "Mānuka")
    assert game.events[4].text == "Zoë says “kōrero”"
    assert [(player.name, player.prestige, player.vp) for player in result.players] == [
        ("Zoë", 2 + 2, 11 // 2 + 7 // 2 + 1),
        ("José", 3, 3 // 2),
        ("Søren", 3, 0),
    ]
