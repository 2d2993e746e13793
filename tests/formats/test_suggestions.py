"""A refused line is shown as it should be written, and no part of a line is lost."""

import pytest
from hypothesis import given, strategies as st

import kula_log as k
from kula_log.recording.live_game import LiveGame
from kula_log.recording.shorthand import expand
from tests.formats.helpers import faults, read

ABOVE = "players Ana, Ben, Cy\nresume turn 3\nBen has route Samoa > Tonga\nAna delivers to Tonga\n"
DELIVERY = "Ana delivers red to Tonga"
GIFT = "Ana gives Ben bought small fish"


def ways(text):
    """Return each way to write the first refused line, as its lines."""
    message = faults(text, "a.kula")[0][1]
    shown = message.partition(' Write it as: "')[2].removesuffix('".')
    return [
        way.split('", and on a line of its own: "')
        for way in shown.split('", or else as: "')
        if way
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (f"{DELIVERY}: +2 vp (14 vp)", [f"{DELIVERY}: +2 vp", "check Ana 14 vp"]),
        (f"{DELIVERY}: Ben +2 vp = 14", [f"{DELIVERY}: Ben +2 vp", "check Ben 14 vp"]),
        (
            f"{DELIVERY}: 2 vp (Ana 14 vp, Ben 9 vp)",
            [f"{DELIVERY}: 2 vp", "check Ana 14 vp", "check Ben 9 vp"],
        ),
        (
            f"[19:42] {DELIVERY} and gave Ben small fish # at last",
            [f"[19:42] {DELIVERY}", "Ana gave Ben small fish # at last"],
        ),
        ("rot: Ana -3 fish for upkeep Ben -1 fish", ["rot: Ana -3 fish for upkeep, Ben -1 fish"]),
        (f"{DELIVERY} Ben +3 vp", [f"{DELIVERY}: Ben +3 vp"]),
        (f"{DELIVERY}: Ben and Cy +1 vp each", [f"{DELIVERY}: Ben +1 vp, Cy +1 vp"]),
        (f"{DELIVERY}: +2 vp (long way)", [f"{DELIVERY}: +2 vp # long way"]),
        ("Ana gives Ben and Cy bought small fish", [GIFT, "Ana gives Cy bought small fish"]),
        (f"{GIFT} and large shell", [GIFT, "Ana gives Ben large shell"]),
        ("Ana gvies Ben bought small fish", [GIFT]),
        ("Ana (red) gives Ben bought small fish", [GIFT]),
        ("Ana has 12 vp and Ben 9 vp", ["Ana has 12 vp", "Ben has 9 vp"]),
        ("Ben returns nothing", ["# Ben returns nothing"]),
        ("Round 3", ["turn 3"]),
        ("Round 4", ["rot", "turn 4"]),
        ("Round 2", ["# Round 2"]),
        ("Game 2", ["title Game 2", "players Ana, Ben, Cy"]),
        ("Ben wins", ["winner Ben"]),
        ("Ben and Cy win", ["winners Ben, Cy"]),
        ("winner: Ben (120)", ["winner Ben # (120)"]),
        ("Ana has 12 vp, Ben wins", ["Ana has 12 vp", "winner Ben"]),
        ("abandoned", ["end abandoned"]),
    ],
)
def test_a_refused_line_is_shown_as_it_should_be_written(typed, meant):
    assert ways(ABOVE + typed) == [meant]


@pytest.mark.parametrize(
    ("typed", "meanings"),
    [
        (f"{DELIVERY} - 2 vp", [f"{DELIVERY}: +2 vp", f"{DELIVERY}: -2 vp"]),
        (f"{DELIVERY}: +2 points", [f"{DELIVERY}: +2 vp", f"{DELIVERY}: +2 prestige"]),
        ("Ana has +2 vp", ["adjust Ana +2 vp", "Ana has 2 vp"]),
        ("Ana has about 20 vp", ["# Ana has about 20 vp", "Ana has 20 vp"]),
        (
            "check Ana 9ish prestige ~3 vp",
            ["# check Ana 9ish prestige ~3 vp", "check Ana 9 prestige 3 vp"],
        ),
        ("Ana gives Ben fish", []),
        ("Ben wins 3 fish", []),
        ("Ben abandons Tonga", []),
        (f"{DELIVERY}, Samoa", []),
        (f"{DELIVERY}: +3 vp (2 vp for market, 1 vp for kahuna)", []),
    ],
)
def test_a_choice_is_left_to_the_scribe(typed, meanings):
    assert ways(ABOVE + typed) == [[line] for line in meanings]


HEADS = (
    *(DELIVERY, f"{DELIVERY}: +2 vp", f"{DELIVERY}: +3 vp for market", GIFT, "Ben passes"),
    *("Ana explores Fiji > Niue", "Ana builds kahuna at Niue", "adjust Ana -2 vp for cash-in"),
)
TAILS = (GIFT, "Ben returns small shell", "Cy passes", "Cy explored Niue > Rapa", "rot")
JOINTS = (" and ", ", ", "; ", ". ", " then ", ", and then ", " & ", " - ")


@given(st.sampled_from(HEADS), st.sampled_from(JOINTS), st.sampled_from(TAILS))
def test_two_events_on_a_line_are_never_read_as_one(head, joint, tail):
    assert ways(ABOVE + head + joint + tail) == [[head, tail]]


PARTS = (
    *(*HEADS, *TAILS, "Ana", "Ben and Cy", "gives", "has", "has +2 vp", "nothing", "(14 vp)", "+2"),
    *("2 vp", "for toll", "(oops)", "small fish", "Round 4", "turn 3", "Game 2", "Ben wins", "end"),
    *("abandoned", "winner", "Ben (120)", "retruns", "check", "# so", "[19:42]", "to Niue", "rot"),
)


@given(
    st.lists(
        st.tuples(st.sampled_from(PARTS), st.sampled_from([" ", " ", ": ", *JOINTS])), max_size=3
    ),
    st.sampled_from(PARTS),
)
def test_every_suggested_line_reads(parts, last):
    line = "".join(map("".join, parts)) + last
    for way in ways(ABOVE + line) if faults(ABOVE + line, "a.kula") else ():
        assert faults(ABOVE + "\n".join(way), "a.kula") == []


@pytest.mark.parametrize(
    "label",
    ["gift", "kahuna move", "markets delivered", "3 routes", "Ben's route", "toll and gifts"],
)
def test_an_ordinary_label_raises_no_doubt(label):
    game = read(f"{ABOVE}{DELIVERY}: +2 vp for {label}", "a.kula")
    assert (game.events[-1].changes[0].why, game.source.hints) == (label, ())


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        (f"{DELIVERY}: +3 vp for market and Ben 2", "doubtful-label"),
        (f"{DELIVERY}: +3 vp for market +2 for kahuna", "doubtful-label"),
        (f"{DELIVERY}: Ben +1 vp for the route Ana explored", "doubtful-label"),
        (f"{DELIVERY}: +1 vp for tie - Ben has more prestige", "doubtful-label"),
        (f"{DELIVERY}: +2 vp (12 prestige)", "doubtful-amount"),
        ("Ana has -2 vp", "doubtful-amount"),
        (f"{DELIVERY}: +2 vp # Ben +1 vp", "points-in-remark"),
        (f"{DELIVERY} # gives Ben bought small fish", "points-in-remark"),
    ],
)
def test_what_may_be_an_entry_is_not_silently_a_remark(typed, code):
    assert [hint.code for hint in read(ABOVE + typed, "a.kula").source.hints] == [code]


def test_a_sheet_and_the_recorder_swallow_no_gift_either():
    changes = "+3 vp for market and gives Ben bought small fish"
    sheet = f"type,player,path,changes,text\nplayers,,,,Ana Ben\ndeliver,Ana,Tonga,{changes},"
    assert [(line, "more than a label" in said) for line, said in faults(sheet, "a.csv")] == [
        (3, True)
    ]
    for line in (f"{DELIVERY}: {changes}", f"{DELIVERY}: +2 vp (14 vp)"):
        with pytest.raises(k.KulaError, match=r"more than a label|or a total"):
            expand(line, LiveGame(read(ABOVE, "a.kula")))


@pytest.mark.parametrize(
    "listed",
    [
        *("Ana vs Ben vs. Cy", "Ana v Ben v Cy", "Ana, Ben versus Cy", "Ana - Ben - Cy"),
        *("Ana/Ben/Cy", "are Ana, Ben and Cy", "(3): Ana Ben Cy", "1. Ana 2. Ben 3. Cy"),
        *(
            "Ana (red) Ben (blue) Cy",
            "Ana (red, first), Ben (12 vp), Cy",
            "Ana - red, Ben - blue, Cy",
            "Ana, Ben, Cy (in seat order)",
        ),
    ],
)
def test_no_word_between_or_beside_names_is_a_player(listed):
    game = read(f"players {listed}\nAna passes\nCy passes", "a.kula")
    assert game.header.players == ("Ana", "Ben", "Cy")


def test_brackets_are_part_of_a_name_only_if_the_log_uses_them():
    listed = "players Ana (red), Ben (new)\n"
    tags = read(f"{listed}Ana passes", "a.kula").header.player_tags
    assert tags == {"Ana": {"colour": "red"}, "Ben": {"remark": "new"}}
    assert read(f"{listed}Ana (red) passes", "a.kula").header.players == ("Ana (red)", "Ben (new)")


@pytest.mark.parametrize("line", ["Ana vs Ben", "2 players: Ana, Ben", "Player Ana and Ben"])
def test_players_listed_in_other_words_are_shown_as_a_players_line(line):
    assert ways(f"{line}\nAna passes") == [["players Ana, Ben"]]


@pytest.mark.parametrize("between", ["Game 2", "\nAfter pizza", "\nRematch\n", "---\n== Late =="])
def test_a_heading_belongs_to_the_game_below_it(between):
    one, two = "players Ana, Ben\nAna passes\n", "players Ana, Ben\nBen passes\n"
    games = k.parse(f"{one}{between}\n{two}", "a.kula")
    assert [game.id for game in games] == [read(one, "a.kula").id, read(two, "a.kula").id]


@pytest.mark.parametrize("between", ["\nAbandoned", "\nWon by Ben", "\nFinal: Ana 12, Ben 9"])
def test_a_result_is_not_taken_for_the_next_games_heading(between):
    game = "players Ana, Ben\nAna passes\n"
    assert [line for line, _ in faults(f"{game}{between}\n{game}", "a.kula")] == [4]


def test_a_second_game_under_a_comment_is_not_added_to_the_first():
    text = "players Ana, Ben\nAna has 9 vp\nend\n# Game 2\nAna has 14 vp"
    assert ways(text) == [["title Game 2", "players Ana, Ben"]]


@pytest.mark.parametrize(
    "line", ["game over, Ben won", "end - Ben wins", "end Ben (120) wins", "end # Ben wins"]
)
def test_near_spellings_state_the_winner(line):
    assert k.replay(read(ABOVE + line, "a.kula")).winners == ["Ben"]
