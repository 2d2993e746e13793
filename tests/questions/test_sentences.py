"""The sentence that opens each answer, and what logs with holes may not be made to say."""

import json

import pytest

from engine.problems import KulaError
from kula_log.questions.answers import ask
from kula_log.questions.question_files import find_question
from kula_log.support.files import samples_folder
from tests.questions.playtests import FRIDAY, HEADER, SUNDAY

EVERYTHING = {"include": ["unfinished", "partial"]}
SHEET = """turn,player,prestige,vp
1,Ana,4,12
1,Ben,3,9
1,Cy,1,1
2,Ana,20,16
2,Ben,38,19
2,Cy,2,2
"""
# Ana delivers once in each of turns 1, 2 and 5, but turn 2 is broken into.
GAPPED = f"""{HEADER}
Ana explores Fiji > Tonga
Ana delivers Fiji > Tonga: +1 vp
rot
Ana delivers Fiji > Tonga: +1 vp
resume turn 5
Ana delivers Fiji > Tonga: +1 vp
rot
end
"""


def copies(log, games):
    return [log.replace("id friday", f"id g{number}") for number in range(games)]


def values(archive, question):
    return {
        (row["part"], row["label"]): row["value"]
        for row in ask(archive, question, **EVERYTHING).rows()
    }


def test_three_games_that_agree_are_no_proof(archive_of):
    archive = archive_of(*copies(FRIDAY, 3))
    assert ask(archive, "length").sentence == (
        "Cannot tell from only 3 games, but so far a game lasted 3.00 turns on average."
    )
    for number in range(1, 17):
        answer = ask(archive, number)
        assert answer.sentence.startswith("Cannot tell from only 3 games, but so far ")
        assert all(row["low"] is None or row["low"] < row["high"] for row in answer.rows())


def test_enough_games_give_a_verdict(archive_of):
    archive = archive_of(*copies(FRIDAY, 8))  # which Ben wins, in three turns
    seats = ask(archive, "seats").sentence
    assert seats.startswith("Seat 2 wins more than its share: in 8 games, no seat won more often")
    assert "only a rough guide" in seats
    assert ask(archive, "length").sentence.startswith("Games are shorter than the aim")


def test_the_command_opens_with_the_sentence(kula, club):
    sentence = ask(club, "seats").sentence
    assert "than Seat 1 and Seat 2, each at 50%, where an even chance is 33%" in sentence
    asked = ("ask", "seats", "--archive", club.path)
    assert " ".join(kula(*asked).stdout.split("\n\n")[1].split()) == sentence
    printed = json.loads(kula(*asked, "--json").stdout)
    assert printed["answer"] == printed["groups"][0]["answer"] == sentence


def test_each_group_has_a_sentence_and_whole_table_games_come_first(club):
    answer = ask(club, "length", **EVERYTHING)
    assert len(answer.sentences) == 3
    assert "only 2 games, but so far a game lasted 2.5 turns" in answer.sentence
    assert answer.openings()[-1].endswith("it takes a finished game whose last turn is known.")


def test_a_score_sheet_has_a_race_but_no_moves(archive_of):
    archive = archive_of(SHEET)
    silent = {3, 4, 5, 6, 10, 11, 12, 14, 16}
    assert not any(values(archive, number) for number in silent)
    assert {label for _, label in values(archive, "kahuna")} == {"Turns", "Lead changes"}
    assert {part for part, _ in values(archive, "clauses")} == {"Elimination"}
    assert values(archive, "runaway")["Changes of leader", "Lead changes"] == 1
    unknown = "SELECT t.deliveries, t.gifts, m.gifts, m.returns, p.gifts, p.kahuna, g.colours"
    tables = "FROM turn_totals t, measures m, players p, games g"
    assert set(archive.sql(f"{unknown} {tables}").rows()) == {(None,) * 7}


def test_what_the_rules_forbid_has_no_rate(archive_of):
    rules = "rules beginner, opening_passes 0, returns false, eliminate_lowest_prestige false"
    moves = "Ben explores Fiji > Tonga\nAna delivers Fiji > Tonga\nAna gives Ben bought small fish"
    archive = archive_of(f"players Ana, Ben\n{rules}\n{moves}\nrot\nend")
    assert not values(archive, "returns")
    assert "rules that allow returns" in ask(archive, "returns").sentence
    listed = {
        " ".join(key) for name in ("kahuna", "seats", "clauses") for key in values(archive, name)
    }
    assert not [
        each for each in listed for word in ("kahuna", "return", "eliminat") if word in each.lower()
    ]


def test_the_turn_in_which_a_log_stops_is_not_a_whole_turn(archive_of):
    first = f"{HEADER}Ana explores Fiji > Tonga\nAna delivers Fiji > Tonga\nrot\n"
    for log in (first, f"{first}Ben explores Niue > Tonga"):
        assert list(values(archive_of(log), "markets").values()) == [1 / 6, 1 / 6]


def test_no_figure_rests_on_a_missed_turn(archive_of):
    archive = archive_of(GAPPED)
    assert [label for _, label in values(archive, "markets")][1:] == ["Turn 1", "Turn 5"]
    assert values(archive, "transactions")["Bookkeeping", "Actions"] == (2 + 1) / 2
    for question in ("currencies", "routes", "seats", "start", "runaway", "clauses"):
        assert not values(archive, question), question


def test_restated_totals_give_a_winner_but_no_race(archive_of):
    totals = "".join(
        f"{name} has {n} prestige {n} vp\n" for n, name in enumerate(("Ana", "Ben", "Cy"), 1)
    )
    archive = archive_of(GAPPED.replace("rot\nend", f"{totals}rot\nend"))
    assert values(archive, "seats")["Wins by seat", "Seat 3"] == 1
    assert not values(archive, "runaway")


def test_a_restated_total_is_not_a_move(archive_of):
    plain = archive_of(FRIDAY)
    restated = archive_of(
        FRIDAY.replace("adjust Cy", "Ben has 1 prestige 30 vp 90 fish\nadjust Cy")
    )
    for question in ("currencies", "kahuna", "start", "transactions", "returns"):
        before, after = values(plain, question), values(restated, question)
        moves = [key for key in after if "win" not in key[0] and key[1] != "Lead changes"]
        assert {key: after[key] for key in moves} == {key: before.get(key) for key in moves}


OWN = "-- How long?\n{}\n-- part (turns): Length\nSELECT cohort, turns AS amount FROM chosen"


def test_a_question_of_ones_own_has_a_sentence(archive_of, tmp_path):
    archive, file = archive_of(*copies(FRIDAY, 9), SUNDAY), tmp_path / "mine.sql"
    # Nine games of 3 turns and one of 2 have a standard error of 0.1, and t is 2.262.
    file.write_text(OWN.format(""))
    assert ask(archive, file).sentence.startswith(
        'In 10 games, "Length" (turns) was 2.90 (2.67 to 3.13).'
    )
    lines = "-- answer: play took\n--   {Length|turns}.\n-- verdict: Length > 2: it drags\n"
    file.write_text(OWN.format(lines))
    assert ask(archive, file).sentence.startswith(
        "It drags: in 10 games, play took 2.90 turns (2.67 to 3.13)."
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-- answer: it took {Length", "braces"),
        ("-- answer: it was long", "names a figure"),
        ("-- else: nothing", "must follow"),
        ("-- verdict: Length is 12: long", "cannot read the verdict"),
    ],
)
def test_a_faulty_sentence_is_explained(tmp_path, line, message):
    (file := tmp_path / "mine.sql").write_text(OWN.format(line))
    with pytest.raises(KulaError, match=message):
        find_question(file)


def test_a_few_games_are_counted_and_not_made_into_a_rate(kula):
    said = kula("ask", "runaway", samples_folder() / "first-steps.kula").stdout
    assert "the halfway leader won in 1 of 1 game," in " ".join(said.split())
    assert "average" not in said
