"""Which games count, question files, and `kula ask`."""

import csv
import io
import json
import re
import shlex

import duckdb
import pytest

from engine.problems import KulaError, UsageError
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.settings import find_setting
from kula_log.questions.answers import ask
from kula_log.questions.examples import EXAMPLES
from kula_log.questions.groups import group_names
from kula_log.questions.question_files import find_question, questions
from kula_log.render.terminal import lines as text_lines
from kula_log.reports.answers import answer_document
from tests.questions.playtests import FRIDAY, HEADER, RULES


def text_of(answer, width=80):
    return "\n".join(line for line, _ in text_lines(answer_document(answer), width))


def test_games_that_differ_in_any_way_are_kept_apart(mixed):
    answer = ask(mixed, "length")
    assert list(answer.census.groups.values()) == [1] * 7
    assert {row["games"] for row in answer.rows()} == {1}
    names = group_names(answer.census.groups)
    assert len({name.short for name in names.values()}) == 7
    assert [name.full.partition("players, ")[2] for name in names.values()][3:6] == [
        "greedy bots",
        "random bots",
        "greedy bots, colours 4",
    ]
    assert all(name.short.startswith(group.origin) for group, name in names.items())
    assert [group.origin for group in names] == ["table"] * 3 + ["simulated"] * 3 + ["invented"]


@pytest.mark.parametrize(
    ("filters", "games"),
    [
        ({"origin": "Simulated"}, 3),
        ({"origin": ["table", "invented"]}, 4),
        ({"players": 4}, 1),
        ({"players": [3, 4], "origin": "table"}, 3),
        ({"rules": RULES}, 6),
        ({"rules": "Advanced,multiplier_steps=4,small_price=8,prestige_end 6,opening_passes 0"}, 1),
        ({"rules": "advanced"}, 0),
        ({"tags": "group"}, 6),
        ({"tags": "Group=CLUB"}, 6),
        ({"tags": ["group", "o'clock"]}, 0),
        ({"tags": {"o'clock": "it's\x1b[2J"}}, 1),
        ({"tags": {"group": 4}}, 0),
        ({"tags": "group=x' OR '1'='1"}, 0),
    ],
)
def test_filters(mixed, filters, games):
    answer = ask(mixed, "seats", **filters)
    assert sum(answer.census.groups.values()) == games
    assert sum(row["games"] for row in answer.rows() if row["label"] == "Seat 1") == 2 * games


def test_what_was_left_out_is_said(club):
    assert "Left out: 1 broken, 1 unfinished and 1 partial games." in text_of(ask(club, 2))


@pytest.mark.parametrize("question", questions(), ids=lambda question: question.name)
def test_included_games_have_groups_of_their_own(club, question):
    person = "Ana" if question.follows_person else ()
    answer = ask(club, question.name, include=["unfinished", "partial"], person=person)
    kinds = {(group.status, group.partial): games for group, games in answer.census.groups.items()}
    assert kinds == {("finished", False): 2, ("unfinished", False): 1, ("finished", True): 1}
    assert answer.census.left_out == {"broken": 1, "unfinished": 0, "partial": 0}
    for line in (line for section in answer.sections for line in section.lines):
        assert all(each.n <= answer.census.groups[group] for group, each in line.estimates.items())
    commands = [f"  {sweep.command}" for sweep in question.sweeps]
    assert all(len(line) <= 80 or line in commands for line in text_of(answer).split("\n"))


def test_sweeps_name_settings_that_exist():
    sweeps = [sweep for question in questions() for sweep in question.sweeps]
    assert find_question("prices-or-brackets").sweeps
    for sweep in sweeps:
        for word in shlex.split(sweep.command):
            name, _, values = word.partition("=")
            for value in values.split(",") if values else ():
                find_setting(name, Rules, Model).parse(value)


def test_many_groups_fit_a_terminal_under_letters(mixed):
    text = text_of(ask(mixed, "clauses"))
    assert re.search(r"(?m)^G +1  invented", text)
    assert "Simulated games are played by bots" in text
    assert max(map(len, text.split("\n"))) <= 80


def test_a_label_stays_text(archive_of):
    game = {"type": "game", "format": 1, "players": ["Ana", "Ben"]}
    change = {"player": "Ana", "vp": 1, "why": "\x1b[2J" + "魚" * 70}
    lines = [game, {"type": "adjust", "changes": [change]}, {"type": "end"}]
    text = text_of(ask(archive_of("\n".join(map(json.dumps, lines))), "currencies"))
    assert "\x1b" not in text
    assert text.count("魚") == 2 * 70  # in the opening sentence and in the table


def test_a_question_of_ones_own_is_one_file(club, tmp_path):
    (file := tmp_path / "Mine.sql").write_text(
        "-- Who is ahead of Ben?\n\n-- part (VP): Ana less Ben\n"
        "SELECT cohort, 'Lead' AS label, sum(if(seat = 1, vp, -vp)) AS amount -- for each game\n"
        "FROM chosen JOIN players USING (game_id) WHERE seat < 3 GROUP BY game, cohort; -- done"
    )
    (row,) = ask(club, file).frame().to_dicts()  # 2 - 13 on Friday, and 6 - 2 on Sunday
    assert (row["value"], row["low"]) == pytest.approx((-3.5, -3.5 - 12.7062 * 7.5))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "begins with"),
        (b"SELECT 1", "begins with"),
        (b"-- Q?\n-- part (a): T\nSELECT cohort, turns FROM chosen", "amount"),
        (b"-- Q?\n-- part (a): T\nSELECT 1;\n-- part (b): T\nSELECT 2;", "same title"),
        (b"-- Q?\n-- part (a): T\nSELECT cohort, nothing AS amount FROM chosen", "nothing"),
        (
            b"-- Q?\n-- part (a): T\nSELECT cohort, turn, 1 amount FROM chosen, (FROM gifts)",
            "one row",
        ),
    ],
)
def test_a_faulty_question_file_is_explained(club, tmp_path, content, message):
    (file := tmp_path / "mine.sql").write_bytes(content)
    with pytest.raises(KulaError, match=message):
        ask(club, file)


def test_a_question_is_found_by_name_or_number():
    assert find_question("Track_End") is find_question("01") is find_question(1)
    with pytest.raises(UsageError, match='Did you mean "seats"'):
        find_question("seat")


@pytest.mark.parametrize("name", EXAMPLES)
def test_console_examples_run(club, name):
    club_has_none = name == "The scribe's notes" or "mistakes" in name
    assert club.sql(EXAMPLES[name]).height or club_has_none


def test_the_command_lists_the_questions(kula):
    assert " 9  seats " in kula("ask").stdout
    assert json.loads(kula("ask", "--json").stdout)[8]["name"] == "seats"


def test_the_command_answers_in_each_format(kula, club):
    asked = ("ask", "seats", "--archive", club.path)
    words = [line.split() for line in kula(*asked).stdout.split("\n")]
    assert ["Seat", "1", "50%", "9%", "to", "91%", "2"] in words
    assert ["An", "even", "chance", "33%"] in words
    printed = json.loads(kula(*asked, "--json").stdout)
    assert printed["left_out"] == {"broken": 1, "unfinished": 1, "partial": 1}
    assert printed["sweeps"][0]["command"].startswith("kula sweep --set deal=")
    done = kula(*asked, "--format", "csv")
    assert "Left out: 1 broken" in done.stderr
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [float(row["value"]) for row in rows] == [row["value"] for row in printed["figures"]]


def test_the_printed_query_runs_as_it_is(kula, club):
    query = kula("ask", "currencies", "--tag", "group=family", "--show-sql").stdout
    done = kula("sql", "-", "--archive", club.path, "--format", "json", stdin=query)
    rows = json.loads(done.stdout)
    assert {row["label"]: row["value"] for row in rows}["a long haul (delivering)"] == 20
    with duckdb.connect(club.path, read_only=True) as stock:
        assert stock.sql(query).pl().to_dicts() == rows


def test_the_command_asks_logs_directly_and_says_when_none_counts(kula, tmp_path):
    (tmp_path / "a.kula").write_text(FRIDAY)
    (tmp_path / "b.kula").write_text(HEADER + "rot")
    assert "1 game: table" in kula("ask", "2", "a.kula").stdout
    assert "--include unfinished" in kula("ask", "2", "b.kula").stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["runway"], 2, 'Did you mean "runaway"'),
        (["seats", "--origin", "tables"], 2, 'Did you mean "table"'),
        (["seats", "--rules", "advanced, prestige_ned 3"], 2, 'Did you mean "prestige_end"'),
        (["seats"], 1, "kula index"),
    ],
)
def test_the_command_explains_mistakes(kula, arguments, code, message):
    done = kula("ask", *arguments)
    assert (done.returncode, message in done.stderr) == (code, True)
