"""The sample revisions, and writing and comparing rule sets."""

import json

import pytest
from hypothesis import given, strategies as st
from msgspec import structs

import kula_log as k
from engine.rule_changes import model_of, with_model
from kula_log.formats.rule_files import rule_file_text
from kula_log.reports.rules import differences
from kula_log.support.files import samples_folder
from tests.strategies import odd_rules, own_clauses

REVISIONS = samples_folder() / "revisions"
AUTUMN = REVISIONS / "2008-autumn.toml"
# Prestige, VP and score for Ana, Ben and Cy, as each log's comments work them out.
WORKED_OUT = {
    "2007-09-12": [(7, 5, 5), (2, 11, 11), (3, 3, 3)],
    "2008-05-28": [(5, 3, 3), (2, 12, 12), (3, 2, 2)],
    "2008-autumn": [(28, 15, 45), (19, 21, 42), (12, 25, 50)],
}


@pytest.mark.parametrize("name", WORKED_OUT)
def test_a_revisions_game_scores_as_its_comments_say(name):
    result = k.replay(k.read(REVISIONS / f"{name}.kula"))
    assert result.rules == k.load_rules(REVISIONS / f"{name}.toml")
    assert (result.problems, result.hints, result.winners) == ([], [], ["Ana"])
    assert [(p.prestige, p.vp, p.score) for p in result.players] == WORKED_OUT[name]


@pytest.mark.parametrize("name", WORKED_OUT)
def test_bots_play_a_revision_legally(name):
    rules = k.load_rules(REVISIONS / f"{name}.toml")
    (game,) = k.simulate(1, rules=rules, settings={"turn_cap": 3})
    assert (game.header.rules, k.replay(game).problems) == (rules, [])


TEXT = st.text(max_size=30) | st.just('say "' + "." * 30)


@given(odd_rules(), own_clauses(about=TEXT), TEXT, st.sampled_from([{}, {"least_bid": 3}]))
def test_a_written_rule_file_loads_back_equal(tmp_path, rules, clauses, name, model):
    rules = with_model(structs.replace(rules, clauses=clauses, name=name), model)
    (path := tmp_path / "mine.toml").write_text(rule_file_text(rules), encoding="utf-8")
    loaded = k.load_rules(path)
    assert (loaded, model_of(loaded)) == (rules, model)


def test_every_commented_setting_and_the_example_clause_can_be_switched_on(tmp_path):
    lines = rule_file_text(k.Rules(base="beginner")).splitlines()
    typed = (
        line.removeprefix("# ") if " = " in line or "# [cl" in line else line for line in lines
    )
    (path := tmp_path / "mine.toml").write_text("\n".join(typed))
    (difference,) = differences(k.Rules(base="beginner"), k.load_rules(path))
    assert difference.endswith("in this delivery, counting this one, is even.")


def test_the_command_compares_two_rule_sets(kula, tmp_path):
    (tmp_path / "mine.toml").write_text(
        f"extends = '{AUTUMN}'\nname = 'Mine'\nprestige_end = 30\noff = ['held', 'toll']\n"
        "clauses.pair.prestige = 2\nmodel.least_bid = 3"
    )
    heading, _, *said = kula("rules", "mine.toml", "--against", AUTUMN).stdout.splitlines()
    assert heading == 'How "Mine" differs from "Autumn 2008":'
    wanted = (
        "the giver gets +2",
        "No longer: The recipient: +1 VP",
        "No longer: A deliv",
        "has 30",
    )
    for line, words in zip(said, (*wanted, "least_bid is 3, not"), strict=True):
        assert words in line
    listed = json.loads(kula("rules", "mine.toml", "--against", AUTUMN, "--json").stdout)
    assert {"setting": "clauses.pair.prestige", "value": 2, "against": 1} in listed


def test_the_lines_that_the_command_prints_give_a_log_those_rules(kula):
    lines = kula("rules", AUTUMN).stdout.partition("In a log, write:")[2]
    assert k.parse(f"players Ana, Ben{lines}")[0].header.rules == k.load_rules(AUTUMN)


def test_whatif_reaches_into_a_games_own_clause(kula):
    log = REVISIONS / "2008-autumn.kula"
    done = kula("whatif", log, "--set", "clauses.pair.prestige=max(3, gifts)", "off=toll")
    assert 'The clause "toll" (a delivery through one\'s kahuna) is gone.' in done.stdout
    assert "The game ends in turn 6, not turn 7." in done.stdout  # Ana is then on 28 a turn sooner


def test_whatif_says_what_it_passes_over_and_where_a_clause_fails(kula):
    rules = REVISIONS / "2007-09-12.toml"
    log = samples_folder() / "first-steps.kula"
    done = kula("whatif", log, "--rules", rules, "--set", "clauses.visit.when=1 // hosts")
    assert (done.returncode, "[model] is passed over" in done.stderr) == (1, True)
    assert (
        'cannot score the game from line 26 on. The clause "visit" divides by zero' in done.stdout
    )
