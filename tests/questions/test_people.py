"""The questions about people, on games that are scored on paper."""

import io

import pytest

from kula_log import KulaError, ask
from kula_log.questions.examples import EXAMPLES
from kula_log.questions.game_search import Search, choices, count_games
from tests.questions.playtests import FRIDAY, SUNDAY


def figures(answer):
    return {(row["part"], row["label"]): (row["value"], row["games"]) for row in answer.rows()}


def won(players, *lines):
    """A game that the first of these three players wins."""
    first, second, _ = players.split()
    totals = f"adjust {first} +5 prestige +9 vp, {second} +3 prestige +1 vp"
    return "\n".join([f"players {players}", *lines, totals, "end"])


def test_one_person_is_followed_across_spellings_and_rule_sets(archive_of):
    """Ben wins on Friday. He gives Cy 5 VP each day, and returns 1 to Cy and 3 to Ana."""
    sunday = SUNDAY.replace("Ben", "BÉN").replace("rules advanced,", "rules advanced, name New,")
    archive = archive_of(f"{FRIDAY}about Ben: fun 4\nabout Cy: Fun 1", sunday, won("Ana Cy Di"))
    answer = ask(archive, "person", person="bén")
    found = figures(answer)
    assert found["Results", "Wins"] == (0.5, 2)
    assert found["Habits", "Gifts"] == found["Habits", "Returns"] == (1, 2)
    assert found["Habits", "A rival's gifts"] == (0.75, 2)  # Ana twice and Cy once, in four seats
    assert found["Their exchanges", "Gifts that they answered"] == (pytest.approx(2 / 3), 2)
    assert [found["Whom they feed", name] for name in ("Cy", "Ana")] == [(5.5, 2), (1.5, 2)]
    assert [found["Who feeds them", name] for name in ("Cy", "Ana")] == [(4.5, 2), (2.5, 2)]
    assert (found["Fun", "Their fun"], found["Fun", "A rival's fun"]) == ((4, 1), (1, 1))
    assert answer.sentence.startswith("Cannot tell from only 2 games, but so far Ben won 50%")

    assert list(ask(archive, "person", person="Ben", by="rules").census.groups.values()) == [1, 1]
    assert sum(ask(archive, "length", person=["ben", "Cy"]).census.groups.values()) == 2
    assert choices(archive).players == ["Ana", "Ben", "Cy", "Di"]
    assert count_games(archive, Search(players=("bén",))) == 2
    with pytest.raises(KulaError, match='Did you mean "Ben"'):
        ask(archive, "seats", person="Benn")
    with pytest.raises(KulaError, match="--person"):
        ask(archive, "person")


def test_experience_is_stated_or_else_counted_from_earlier_days(archive_of):
    stated = [f"about {name}: experience {n}" for name, n in (("Ana", 0), ("Ben", 9), ("Cy", 2))]
    archive = archive_of(
        won("Ana Ben Cy", "date 2026-03-01"),  # all are new
        won("Di Ed Flo", "date 2026-03-01", "origin invented"),  # no practice for Di or Ed
        won("Di Ed Flo", "date 2026-03-01", 'parent "x" at 1'),  # nor is a branch
        won("ANA Di Ed", "date 2026-03-02"),  # the most experienced wins
        won("Flo Ana Ben", "date 2026-03-02"),  # the least does, and Ana and Ben tie
        won("Ana Ben Cy", *stated),  # the least does
        won("Ana Di Ed", "date 2026-03-09", stated[0]),  # only one says
        won("Ana Ben Di"),  # nothing says
    )
    found = figures(ask(archive, "experience", origin="table"))
    assert found["Wins by experience", "The most experienced"] == (pytest.approx(1 / 3), 3)
    assert found["Wins by experience", "The least experienced"] == (pytest.approx(2 / 3), 3)
    assert found["Where experience comes from", "Stated in the log"] == (pytest.approx(1 / 3), 3)


def test_a_verdict_takes_enough_games(archive_of):
    about = "about Ana: experience 5", "about Ben: experience 1", "about Cy: experience 1"
    archive = archive_of(
        *(won("Ana Ben Cy", f"id {n}", f"tag n {n < 3}", *about) for n in range(9))
    )
    assert ask(archive, "experience").sentence.startswith("The most experienced win more than")
    assert ask(archive, "person", person="ana").sentence.startswith("Ana wins more than their")
    assert ask(archive, "experience", tags="n=true").sentence.startswith("Cannot tell from only 3")


def test_fun_on_different_scales_is_not_averaged(archive_of):
    logs = [won("Ana Ben Cy", f"about Ana: fun {fun}") for fun in ("4/5", "2 out of 5", "8/10")]
    found = figures(ask(archive_of(*logs), "person", person="Ana", include=["partial"]))
    assert found["Fun", "Their fun, out of 5"] == (3, 2)
    assert found["Fun", "Their fun, out of 10"] == (8, 1)


def test_fun_with_no_scale_is_not_taken_for_the_scale_of_the_rest(archive_of):
    logs = [won("Ana Ben Cy", f"about Ana: fun {fun}") for fun in ("4", "8/10")]
    found = figures(ask(archive_of(*logs), "person", person="Ana", include=["partial"]))
    assert found["Fun", "Their fun, with no scale"] == (4, 1)
    assert found["Fun", "Their fun, out of 10"] == (8, 1)


def test_the_example_queries_count_people_and_not_spellings(archive_of):
    archive = archive_of(FRIDAY, SUNDAY.replace("Ben", "BÉN"))
    record = archive.sql(EXAMPLES["Each person's record"])
    assert dict(record.select("person", "games").rows()) == {"Ana": 2, "Ben": 2, "Cy": 2}
    assert ("table", "Ben", "Cy", 3, 11) in archive.sql(EXAMPLES["Who gives to whom"]).rows()


def test_csv_sends_no_control_code_to_a_terminal(kula, tmp_path, monkeypatch):
    (tmp_path / "a.kula").write_text(FRIDAY)
    kula("convert", "a.kula", log := tmp_path / "a.jsonl")
    log.write_text(log.read_text().replace('"Cy"', r'"\u001b[2JCy"'))
    command = "ask", "person", "a.jsonl", "--person", "Ben", "--format", "csv"
    assert "\x1b[2JCy" in kula(*command).stdout
    monkeypatch.setattr(io, "TextIOWrapper", Terminal)
    shown = kula(*command).stdout
    assert "\x1b" not in shown
    assert r"\x1b[2JCy" in shown


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True
