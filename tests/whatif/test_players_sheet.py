import re

import pytest
from msgspec import structs

import kula_log as k
from engine.clauses import FACTS
from engine.rule_changes import change_rules
from engine.settings import values_of
from kula_log.render.terminal import lines
from kula_log.reports.clause_words import clause_in_words, worked_values
from kula_log.reports.players_sheet import changes, players_sheet
from kula_log.support.files import samples_folder

SAMPLES = sorted(samples_folder().glob("*/*.toml"))


def text_of(*rule_sets):
    return "\n".join(line for line, _ in lines(players_sheet(*rule_sets), None))


def clause(**fields):
    return k.Rules(clauses={"c": fields}).clauses["c"]


def test_the_sheet_has_the_notes_numbers():
    text = text_of(k.Rules())
    assert re.search(r"large shell +17 +11 +5 +11", text)
    assert re.search(r"30 to 39 +×4", text)
    assert "The giver: +1 prestige for giving a newly bought item." in text
    assert "★" not in text


@pytest.mark.parametrize("name", [n for n in values_of(k.Rules()) if n != "name"])
def test_every_setting_shows_on_the_sheet_and_among_the_differences(name):
    usual = values_of(k.Rules())[name]
    lists = {"off": "held", "multipliers": "1 2 3 4 5 6 9", "multiplier_steps": "15 30"}
    value = lists.get(name) or (not usual if isinstance(usual, bool) else usual + 1)
    rules = change_rules(k.Rules(), {name: value})
    assert text_of(rules, k.Rules()).count("★") > 1  # one explains the mark
    assert list(changes(k.Rules(), rules))


def test_a_difference_is_in_a_players_words():
    assert list(changes(k.Rules(), k.Rules(returns=False))) == [
        "A gift is never answered. Before: You may answer a gift at once, with an item of the"
        " other kind."
    ]


def test_every_fact_has_plain_words():
    for on, facts in FACTS.items():
        to = {"to": "giver"} if on in ("gift", "return") else {}
        for fact in facts:
            assert '"' not in clause_in_words(clause(on=on, when=fact, vp=1, **to))


def test_what_has_no_plain_wording_gets_worked_values():
    plain = clause(on="end", vp="2 * stale_items")
    assert clause_in_words(plain).endswith("you get +2 VP for each stale item in your hand.")
    assert worked_values("c", plain, k.Rules()) is None
    squares = structs.replace(plain, vp="routes * routes")
    told = "[the number of routes of yours] × [the number of routes of yours]."
    assert clause_in_words(squares, for_players=True).endswith(told)
    rows = worked_values("c", squares, k.Rules()).rows
    assert rows[:3] == [(0, "nothing"), (1, "+1 VP"), (2, "+4 VP")]
    rows = worked_values("c", clause(on="discard", vp="value // 2"), k.Rules()).rows
    assert rows == [(3, "+1 VP"), (5, "+2 VP"), (7, "+3 VP"), (11, "+5 VP")]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_sample_prints_on_one_side(kula, browser, tmp_path, paper):
    page = browser.new_page()
    for file in SAMPLES:
        assert kula("rules", file, "--against", "advanced", "--html", "s.html").returncode == 0
        page.goto((tmp_path / "s.html").as_uri())
        assert len(re.findall(rb"/Type ?/Page\b", page.pdf(format=paper))) == 1, file.name
    page.close()
