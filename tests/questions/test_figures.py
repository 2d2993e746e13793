"""Every figure of every question, against the working in playtests.py."""

import pytest

from kula_log.questions.answers import ask
from kula_log.questions.question_files import EVEN_CHANCE, find_question, questions
from tests.questions.playtests import HEADER


def turns(*values):
    return {f"Turn {turn}": value for turn, value in enumerate(values, 1)}


# How often each clause fired on Friday and on Sunday. The first ten pay 1 prestige.
FIRED = {
    "giving a gift": (3, 2),
    "giving a large item": (2, 1),
    "giving a newly bought item": (2, 1),
    "giving to a kahuna": (1, 0),
    "returning a gift": (2, 1),
    "returning a more valuable item": (0, 1),
    "returning a newly bought item": (1, 1),
    "returning to a kahuna": (1, 0),
    "having a gift answered": (2, 1),
    "being answered with a large item": (0, 1),
    "kula already held": (1, 0),
    "half the gift's value": (3, 2),
    "the rest of the gift's value, by kahuna": (1, 0),
    "half the return's value": (2, 1),
    "the rest of the return's value, by kahuna": (1, 0),
}

# Each question's sections in order. A figure from only one of the two games is (value, 1).
EXPECTED = {
    "track-end": [
        {"The Prestige Track": 0.5, "markets ran out": 0.5},
        {"Settled in turn": (3 + 1) / 2, "Ended in turn": 2.5, "Turns played once settled": 0.5},
        {"Top prestige, past the track's end": (7 - 6, 1)},
        {"End at 2": 1},
        {"End at 2": 0.5},
    ],
    "length": [
        {"Any number of colours": 2.5, "With 1 colour": (2, 1), "With 2 colours": (3, 1)},
        {"Under 8 turns": 1, "8 to 12 turns": 0, "Over 12 turns": 0},
        {"Routes explored": 3, "Deliveries": 3, "Gifts and returns": (5 + 3) / 2},
    ],
    "markets": [
        {"In the whole game": (3 + 3) / (18 + 12)},
        turns(2 / 12, 3 / 12, (1 / 6, 1)),
        {"Came out later": (2, 1), "Left the board": (0, 1)},
        turns((2, 1), (0, 1), (0, 1)),
    ],
    "currencies": [
        {clause: sum(times) / 2 for clause, times in list(FIRED.items())[:10]},
        {
            "a long haul (delivering)": 20 / 2,
            "delivering": (8 + 3) / 2,
            "half the gift's value": (11 + 7) / 2,
            "the rest of the gift's value, by kahuna": 2 / 2,
            "kula already held": 1 / 2,
            "half the return's value": (2 + 3) / 2,
            "the rest of the return's value, by kahuna": 2 / 2,
        },
        {"cash-in (an adjustment)": 2 / 2},
        {
            "the start": (60, 1),
            "production (delivering)": (4, 1),
            "cash-in (an adjustment)": (4, 1),
        },
        {"buying kula": (14, 1), "exploring": (2, 1)},
        {"the start": (60, 1)},
        {"buying kula": (17, 1), "building": (10, 1)},
        {"buying kula": (24, 1), "enhancing kula": (11, 1)},
    ],
    "prestige-cost": [
        {
            "Gift, bought small": (7 + 7) / (3 + 2),
            "Gift, bought large": (17 / 3, 1),
            "Gift, enhanced": (11 / 2, 1),
            "Return, bought small": (7 / 3, 1),
            "Return, bought large": (17 / 3, 1),
        },
        {
            "Gift, bought small": (3 + 2) / (3 + 2),
            "Gift, bought large": (6 / 3, 1),
            "Gift, enhanced": (5 / 2, 1),
            "Gift, passed on large": (5 / 2, 1),
            "Return, bought small": (3 / 3, 1),
            "Return, bought large": (3 / 3, 1),
            "Return, passed on small": (1 / 1, 1),
        },
        {
            "VP for a resource spent on kula": (18 + 10) / (31 + 35),
            "Resources for a VP cashed in": (4 / 2, 1),
            "Round trip": (18 / 31 * 2, 1),
        },
    ],
    "routes": [{"The mover's own": 5 / 7, "A rival's": 2 / 7}, turns(1 / 3, 1 / 3, (0, 1))],
    "kahuna": [
        {"Prestige": 2 / (14 + 9), "VP": 4 / (26 + 33)},
        {"A player with 0 kahuna": (0, 1), "A player with 1 kahuna": (1, 1)},
        {"Turns": 2.5, "Gifts": 2.5, "Returns": 1.5, "Lead changes": (2 + 0) / 2},
    ],
    "prices-or-brackets": [
        {"The winner did not have most VP": 0, "All ended in one bracket": 1},
        {"Times 2": 1},
    ],
    "seats": [
        {"Seat 1": 0.5, "Seat 2": 0.5, "Seat 3": 0},
        {"Seat 1": 0.5, "Seat 2": 0, "Seat 3": 0.5},
    ],
    "turning-point": [
        {
            "Kula first outspends growth": (2, 1),
            "First gift, winner": (3 + 1) / 2,
            "First gift, others": (1 + 2 + 2) / 3,
            "Last piece built, winner": (1, 1),
        },
        turns((7 / 19, 1), (1, 1), (1, 1)),
    ],
    "start": [
        {"First delivery": 1, "First piece built": (1, 1), "First gift": 1, "First return": 1.5},
        {f"By turn {turn}": 1 for turn in (1, 2, 3, 4)},
        turns((4 / 3, 1), (4 / 3, 1), (0, 1)),
    ],
    "dumping": [
        {
            "Stale when given": 3 / 8,
            "To a player facing elimination": 4 / 8,
            "One or the other": 5 / 8,
        },
        {"Rotted away": 4 / 5, "Rotted without being passed on": 1 / 5},
    ],
    "runaway": [
        {"Leader on projected score": 0.5, "Leader on prestige": 0.5, "Leader on VP": 1},
        {"In place 1": 0.5, "In place 2": 0.5},
        {
            "Prestige gained in the last turn": (6 / 14 + 2 / 9) / 2,
            "The same, if all turns were alike": (1 / 3 + 1 / 2) / 2,
            "Lock-in": (3 / 3 + 1 / 2) / 2,
            "Margin": (8 / 26 + 8 / 12) / 2,
        },
        {"Lead changes": 1},
        {"The winner's largest deficit": 0},
    ],
    "transactions": [
        {
            "Actions": (13 + 10) / 5,
            "Actions in the busiest turn": 6,
            "Changes to points and resources": (10 + 12 + 11 + 12 + 5) / 5,
        },
        {"Explores": 6 / 5, "Deliveries": 6 / 5, "Gifts": 5 / 5, "Returns": 3 / 5}
        | {"Enhancements": 1 / 5, "Builds": 1 / 5, "Adjustments": 1 / 5},
        turns(6, 4, (3, 1)),
    ],
    "clauses": [
        {clause: sum(times) / 2 for clause, times in FIRED.items()},
        {clause: sum(map(bool, times)) / 2 for clause, times in FIRED.items()},
        {"An eliminated player had the best score": 0.5},
    ],
    "returns": [
        {"Gifts that were answered": 3 / 5},
        {
            "Prestige, to the returner": 7 / 23,
            "Prestige, to the mover": 4 / 23,
            "VP, to the mover": 7 / 59,
        },
        {"The player with most returns": (0, 1)},
    ],
}


def figures(archive, name, **options):
    """Return each section's estimates by label, for an archive with one group."""
    answer = ask(archive, name, **options)
    (group,) = answer.census.groups
    return [{line.label: line.estimates[group] for line in s.lines} for s in answer.sections]


def test_the_designers_sixteen_questions_are_there():
    numbered = [(question.number, question.name) for question in questions()]
    assert numbered[:16] == list(enumerate(EXPECTED, 1))


@pytest.mark.parametrize("name", EXPECTED)
def test_figures_and_their_sample_sizes(club, name):
    found = figures(club, name)
    assert [set(section) for section in found] == [set(section) for section in EXPECTED[name]]
    for section, expected in zip(found, EXPECTED[name], strict=True):
        for label, figure in expected.items():
            wanted = figure if isinstance(figure, tuple) else (figure, 2)
            assert (section[label].value, section[label].n) == pytest.approx(wanted), label
    question, known = find_question(name), {EVEN_CHANCE, "Not explored in the log"}
    for section in ask(club, name).sections:
        title, labels = section.part.title, [line.label for line in section.lines]
        known |= {title, f"largest: {title}", f"smallest: {title}", *labels}
        known |= {f"{title}: {label}" for label in labels}
    known.add("Stale, to a player earlier in the order")  # these games have no second round
    assert question.statements
    assert {name for each in question.statements for name in each.names} <= known
    assert {verdict.figure for verdict in question.verdicts} <= known


def test_a_yes_or_no_has_wilsons_interval(club):
    first_seat = figures(club, "seats")[0]["Seat 1"]
    assert (first_seat.low, first_seat.high) == pytest.approx((0.0945, 0.9055), abs=1e-4)


def test_a_mean_has_students_interval_and_a_count_stops_at_zero(club):
    length = figures(club, "length")[0][
        "Any number of colours"
    ]  # 2 and 3: the standard error is 0.5
    assert (length.low, length.high) == pytest.approx((0, 2.5 + 12.7062 * 0.5))


def test_a_ratios_interval_counts_games_and_not_gifts(club):
    # 7 for 3 and 7 for 2 give 2.8, with residuals of 1.4 and a mean of 2.5 prestige a game.
    cost = figures(club, "prestige-cost")[0]["Gift, bought small"]
    assert cost.high == pytest.approx(2.8 + 12.7062 * 1.4 / 2.5)


def test_a_source_that_one_game_lacks_is_zero_there(club):
    haul = figures(club, "currencies")[1]["a long haul (delivering)"]  # 0 and 20
    assert haul.high == pytest.approx(10 + 12.7062 * 10)


def test_a_share_of_none_is_not_certain(archive_of):
    delivering = "Ana explores Fiji > Tonga\nAna delivers Fiji > Tonga\nend"
    archive = archive_of(*(f"{HEADER}id {name}\n{delivering}" for name in "ab"))
    assert figures(archive, "routes")[0]["A rival's"].high == pytest.approx(0.6576, abs=1e-4)


def test_a_shared_win_is_split_and_unused_clauses_are_listed(archive_of):
    tie = archive_of(f"{HEADER}adjust Ana +3 vp, Ben +3 vp\nrot\nend")
    assert [seat.value for seat in figures(tie, "seats")[0].values()] == [0.5, 0.5, 0]
    fired = figures(tie, "clauses")[0]
    assert {clause: each.value for clause, each in fired.items()} == dict.fromkeys(FIRED, 0)


def test_a_multiplier_can_overturn_a_lead_in_vp(archive_of):
    # Ana's 6 VP are doubled, and Ben's 10 are not. She was 10 behind after the first turn.
    log = "adjust Ben +10 vp +1 prestige\nrot\nadjust Ana +6 vp +4 prestige\nrot\nend"
    archive = archive_of(HEADER + log)
    assert [each.value for each in figures(archive, "prices-or-brackets")[0].values()] == [1, 0]
    assert figures(archive, "runaway")[-1]["The winner's largest deficit"].value == 10


def test_the_opening_has_markets_but_no_deliveries(archive_of):
    opening = "players Ana, Ben\nrules advanced, opening_passes 1\nmarket red at Fiji +3\n"
    play = "Ana explores Fiji > Tonga\nBen explores Niue > Tonga\nAna delivers Fiji > Samoa\n"
    archive = archive_of(f"{opening}{play}market red at Fiji -2\nrot\nend")
    made, _, markets, _ = figures(archive, "markets")
    assert made["In the whole game"].value == 1 / 4
    assert [each.value for each in markets.values()] == [3, 0, 2]
    assert figures(archive, "routes")[0]["Not explored in the log"].value == 1


@pytest.mark.parametrize("stated", ["", ": +? vp"])
def test_a_dump_is_stale_in_the_second_round_to_an_earlier_player(archive_of, stated):
    game = f"""{HEADER}
        Ana explores Fiji > Tonga
        Ben explores Niue > Tonga
        Ana has stale small fish, stale small fish
        Ben has stale small shell, stale small shell, fresh small fish
        Ana delivers to Tonga
        Ben delivers to Tonga{stated}
        Ben gives Ana stale small shell  # in the first round
        Ana delivers to Tonga
        Ana gives Ben stale small fish   # to a later player
        Ben delivers to Tonga
        Ben gives Ana stale small shell  # the one dump
        Ana returns stale small fish     # no gift
        end"""
    late = figures(archive_of(game), "dumping", include=["partial"])[1]
    assert {label: figure.value for label, figure in late.items()} == pytest.approx(
        {"Stale, to a player earlier in the order": 1 / 3, "Stale, to anyone": 2 / 3}
    )
