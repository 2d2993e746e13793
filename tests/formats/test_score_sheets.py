import pytest

import kula_log
from tests.formats.helpers import FIXTURES, read, refused

LONG = "turn,player,prestige,vp\n1,Ana,4,6\n1,Ben,3,9\n2,Ana,12,15\n2,Ben,3,20\n"
WIDE = "turn,Ana prestige,Ana VP,Ben prestige,Ben VP\n"
ROWS = "1,4,6,3,9\n2,12,15,3,20\n"
LAYOUTS = {
    "by player": "Name,Round,VP,Prestige\nAna,1,6,4\nana,2,15,12\nBen,1,9,3\nBen,2,20,3",
    "merged turns": "turn,player,prestige,vp\nTurn 1,Ana,4,6\n,Ben,3,9\nT2,Ana,12,15\n,Ben,,20",
    "wide": WIDE + ROWS,
    "punctuated": "Turn #,Ana's Prestige,Ana_vp,prestige (Ben),Ben: Victory Points\n" + ROWS,
    "names above": ",Ana,,Ben,\nturn,prestige,vp,prestige,vp\n" + ROWS,
    "tracks below": "turn,Ana,,Ben,\n,prestige,vp,prestige,vp\n" + ROWS,
    "tracks above": ",Prestige,,VP,\nturn,Ana,Ben,Ana,Ben\n1,4,3,6,9\n2,12,3,15,20",
    "track column": "turn,track,Ana,Ben\n1,prestige,4,3\n,VP,6,9\n2,prestige,12,3\n,VP,15,20",
    "pairs": "turn,Ana,Ben\n1,4/6,3 / 9\n2,12/15,20 vp 3 prestige",
    "pairs turned": "VP/prestige\nturn,Ana,Ben\n1,6/4,9/3\n2,15/12,20/3",
    "blocks": "Prestige\nturn,Ana,Ben\n1,4,3\n2,12,3\n\nVP\nturn,Ana,Ben\n1,6,9\n2,15,20",
    "side by side": "Prestige,,,,VP\nturn,Ana,Ben,,turn,Ana,Ben\n1,4,3,,1,6,9\n2,12,3,,2,15,20",
    "players above": "Players,Ana,,Ben,\nturn,prestige,vp,prestige,vp\n" + ROWS,
    "sideways": "turn,1,2\nAna prestige,4,12\nAna VP,6,15\nBen prestige,3,3\nBen VP,9,20",
    "tidy": "turn,player,track,value\n1,Ana,prestige,4\n,,vp,6\n,Ben,prestige,3\n,,vp,9\n"
    "2,Ana,prestige,12\n,,vp,15\n,Ben,vp,20",
    "unused rows": f"{WIDE}start,0,0,0,0\n{ROWS}3,,,,\n4,-,-,-,-\nFinal,12,15,3,20\nScore,30,,20",
    "semicolons": "Our scores\n\n" + LONG.replace(",", ";").replace("15", "15,0"),
}


def replayed(text):
    return kula_log.replay(read(text, "a.csv"))


def test_a_score_sheet_is_a_finished_partial_game():
    result = replayed(LONG)
    assert (result.status, result.turns, result.problems) == ("finished", 2, [])
    assert result.game.header.partial
    assert [(p.prestige, p.vp, p.score) for p in result.players] == [(12, 15, 30), (3, 20, 20)]
    assert result.winners == ["Ana"]
    assert [(p.prestige, p.vp) for p in result.at(result.end_of_turn(1)).players] == [
        (4, 6),
        (3, 9),
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_game(layout):
    assert read(LAYOUTS[layout], "a.csv").id == read(LONG, "a.csv").id


def test_totals_may_begin_late_skip_turns_and_pass_the_end_of_the_track():
    result = replayed(f"{WIDE}5,20,1,9,1\n7,38,2,9,1\n8,44,3,9,1")
    assert (result.problems, result.turns, result.end_cause) == ([], 8, "prestige")
    assert kula_log.Note("The score sheet has no totals for turn 6.") in result.events


@pytest.mark.parametrize("name", ["Turn", "Who", "Fish", "Player 1"])
def test_a_player_may_be_called_like_a_heading(name):
    long, wide = (replayed(text.replace("Ben", name)) for text in (LONG, WIDE + ROWS))
    assert long.game == wide.game
    assert (long.players[1].name, long.players[1].vp) == (name, 20)


def test_a_sheet_can_say_that_it_is_unfinished():
    assert replayed(f"{LONG}unfinished").status == "unfinished"


def test_fish_and_shells_are_totals_too():
    result = replayed("turn,player,prestige,vp,fish\n0,Ana,0,0,5\n1,Ana,1,1,2\n1,Ben,1,1,7")
    assert ([player.fish for player in result.players], result.problems) == ([2, 7], [])


def test_a_column_tells_games_apart_and_dates_them():
    sheet = f"game,date,{WIDE}1,46094,1,4,6,3,9\n,,2,5,7,3,9\nRematch,20 Mar 2026,1,1,1,2,2"
    games = kula_log.parse(sheet, "a.csv")
    assert [(game.title, str(game.header.date), kula_log.replay(game).turns) for game in games] == [
        ("Game 1", "2026-03-13", 2),
        ("Rematch", "2026-03-20", 1),
    ]


@pytest.mark.parametrize(
    ("sheet", "line", "words"),
    [
        (f"{LONG}3,Anna,13,15\n3,Ben,4,20", 6, 'never shares a turn with "Ana"'),
        (f"{LONG}2,Ben,4,20", 6, "Line 5 already gives"),
        (f"{LONG}3,Ana,1.000,15", 6, "whole number"),
        (f"{LONG}3,Ana,#REF!,15", 6, "tried to compute"),
        (f"{LONG}later,Ana,1,1", 6, "not a turn"),
        (f"{WIDE}{ROWS},13,15,3,20", 4, "has no turn"),
        (f"{WIDE}{ROWS}Total,16,21,6,29", 4, "running totals"),
        (f"{WIDE}1,1,1,1,1\n999999,1,1,1,1", 1, "limit"),
        ("turn,Ana,Ben\n1,4,3\n2,5,6", 2, "prestige or VP?"),
        ("turn,player,prestige\n1,Ana,4\n1,Ben,3", 2, "no vp"),
        ("turn,player,prestge,vp\n1,Ana,4,1", 1, 'Did you mean "prestige"?'),
        ("player,#N/A,vp\nAna,4,1", 1, "not a log"),
        ("turn,player,prestige,vp", 1, "no players"),
    ],
)
def test_what_could_give_a_wrong_result_is_refused(sheet, line, words):
    assert refused(sheet, "a.csv", line, words)


def test_the_turns_before_a_bad_row_stay_viewable():
    (game,) = kula_log.parse(f"{WIDE}{ROWS}3,x,1,1,1", "a.csv")
    result = kula_log.replay(game)
    assert (result.status, result.turns, result.players[0].prestige) == ("broken", 2, 12)


def test_a_listed_player_without_totals_is_refused():
    # With no prestige, Cy would be the one eliminated, and Ben would wrongly win.
    sheet = "Players:,Ana,Ben,Cy\nturn,Ana,Ben\n1,4/6,3/9"
    assert refused(sheet, "a.csv", 2, 'no prestige or vp for "Cy"')


def test_a_games_name_may_be_in_any_case_and_a_turn_in_wide_digits():
    sheet = "game,turn,Ana,Ben\nFriday,1,4/6,3/9\n{},12/15,3/20"
    assert read(sheet.format("friday,\uff12"), "a.csv") == read(sheet.format("Friday,2"), "a.csv")


@pytest.mark.parametrize(
    "name",
    [
        "winner-above",
        "winner-below",
        *(f"final-totals-with-{x}" for x in ("rank", "score", "winner")),
    ],
)
def test_a_stated_winner_stands(name):
    result = kula_log.replay(kula_log.read(FIXTURES / f"v2/release/results/{name}.csv"))
    assert (result.winners, result.winner_basis) == (["Ben"], "stated")


@pytest.mark.parametrize(
    ("rows", "ana", "basis"),
    [
        ("1,4,6,3,9\n2,12,,5,20\n3,14,90,9,22", (2,), "computed"),
        ("1,4,6,3,9\n3,14,?,14,22", (2, 3), "unknown"),
        ("1,4,6,3,9\n2,14,,9,22\nFinal,14,6,9,22", (), "computed"),
        ("1,+4,+6,+4,+9\n2,+1,,+1,-\n3,+1,+1,+1,+1", (), "computed"),
        ("1,+4,+6,+4,+9\n2,+1,?,+1,+1\n3,+1,+1,+1,+1", (2, 3), "unknown"),
    ],
)
def test_a_total_that_is_not_given_is_unknown(rows, ana, basis):
    result = replayed(WIDE + rows)
    assert result.header.blanks.get("Ana", {}).get("vp", ()) == ana
    assert (result.winner_basis, result.hints[1:]) == (basis, [])
