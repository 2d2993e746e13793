"""Beginning a game on the screen, and correcting its set-up afterwards."""

import pytest

import kula_log as k
from kula_log.recording.screen.app import LogsInFolder
from kula_log.recording.screen.shared_log import SharedLog
from tests.recording import test_shared_log as device

GAME = """title Friday
date 2026-03-13
players Ana, Ben, Cy
start 20 fish 20 shells
tag group Friday club
about Ben: fun 4
board island Samao at 0 0
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samao > Tonga

Ana delivers to Tonga: +2 vp
Ana gives Ben bought large shell
Ben explores Samao > Niue
"""


@pytest.fixture(params=["friday.kula", "friday.jsonl"])
def shared(request, tmp_path):
    k.write(k.parse(GAME, "a.kula")[0], tmp_path / request.param)
    return SharedLog(tmp_path / request.param)


def save(shared, do, **change):
    device.save(shared, do, **change)
    return list(k.read_games(shared.path))


def refusal(shared, do, **change):
    return device.preview(shared, do, **change)["refusal"]["message"]


def form(shared, name):
    return shared.view("", 40)["game"]["forms"][name]


def game(old="", new=""):
    return k.parse(GAME.replace(old, new), "a.kula")


def test_the_set_up_is_corrected_and_the_rest_stays(shared):
    filled = form(shared, "setup")
    assert save(shared, "setup", **filled) == game()
    for change, old, new in [
        ({"players": "Di, ben, Ana, Cy"}, "Ana, Ben, Cy", "Di, Ben, Ana, Cy"),
        ({"players": "Ana, Ben"}, ", Cy", ""),
        ({"title": ""}, "title Friday\n", ""),
        ({"more": filled["more"].replace("20 fish", "30 fish")}, "20 fish", "30 fish"),
        ({"more": filled["more"].replace("start", "#")}, "start", "#"),
        ({"rules": "beginner"}, "start", "rules beginner\nstart"),
    ]:
        assert save(shared, "setup", **change) == game(old, new)
        assert save(shared, "undo") == game()
    assert "Ben" in refusal(shared, "setup", players="Ana, Cy")


def test_the_seats_are_corrected_after_the_opening_has_begun(log):
    log.write_text("players Ana, Ben\nBen explores Fiji > Tonga\nAna explores Fiji > Niue\n")
    (corrected,) = save(SharedLog(log), "setup", players="Ben, Ana, Cy")
    assert corrected.header.players == ("Ben", "Ana", "Cy")
    assert (len(corrected.events), k.replay(corrected).problems) == (2, [])


def test_an_island_is_renamed_or_joined_to_another(shared):
    assert save(shared, "rename", old="Samao", new="Samoa", island=True) == game("Samao", "Samoa")
    (joined,) = save(shared, "rename", old="Niue", new="fiji", island=True)
    assert joined.events[-1].route == ("Samoa", "Fiji")
    assert "possible" in refusal(shared, "rename", old="Samoa", new="Fiji", island=True)


def test_the_table_says_who_won_and_the_next_game_keeps_the_set_up(shared):
    (ended,) = save(shared, "setup", winners=["Cy"], events=[{"type": "end"}])
    assert (k.replay(ended).winners, ended.events[-1].type) == (["Cy"], "end")
    assert save(shared, "rename", old="Cy", new="Cy #2")[0].header.winners == ("Cy #2",)
    assert k.replay(save(shared, "reopen")[0]).status == "unfinished"
    save(shared, "undo")
    _, second = save(shared, "begin", **form(shared, "begin"))
    assert second.header.players == ("Ana", "Ben", "Cy #2")
    assert (second.header.start, second.header.tags) == (ended.header.start, ended.header.tags)
    assert not any([second.header.position, second.header.winners, second.header.player_tags])


@pytest.mark.parametrize("name", ["Cy #2", "#1", "Cy#", "Cy (2)", "Mary Ann", "Cy: B", "C*"])
def test_no_player_is_lost_to_a_mark_in_a_name(log, name):
    (begun,) = save(SharedLog(log), "begin", players=f"Ana, {name}, Di")
    assert begun.header.players == ("Ana", name, "Di")


@pytest.mark.parametrize(
    ("typed", "steps"), [("10", range(10, 101, 10)), ("25, 8, 15", (8, 15, 25))]
)
def test_the_brackets_are_stated(log, typed, steps):
    (begun,) = save(SharedLog(log), "begin", players="Ana, Ben", brackets=typed)
    assert begun.header.rules.multiplier_steps == tuple(steps)


def test_the_name_of_a_deleted_log_is_free_again(log):
    logs = LogsInFolder(log.parent, deep=False)
    for players in ("Ana, Ben", "Cy, Di"):
        (begun,) = save(logs.open(log.name), "begin", players=players)
        assert ", ".join(begun.header.players) == players
        logs.open(log.name)
        log.unlink()
