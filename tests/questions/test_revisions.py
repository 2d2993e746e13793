"""A designer's own clauses in the questions, and one revision against the next."""

import json
import re

import duckdb
import pytest

from engine.problems import UsageError
from kula_log.analysis.stats import Estimate, mean, mean_difference, share, share_difference
from kula_log.archive import Archive, temporary_archive
from kula_log.questions.answers import ask
from kula_log.render.terminal import lines as text_lines
from kula_log.reports.answers import answer_document, answer_summary
from kula_log.reports.balance import balance_report
from tests.questions.conftest import games

# The comments are the working, from the rules.
OWN_CLAUSES = """
players Ana, Ben
rules advanced, name Autumn, opening_passes 0, prestige_end none, off held gift_large
clause returned: about "any gift", on gift, to giver, prestige 33, fish 2
clause tax: about "any gift", on gift, to recipient, vp -1
clause host: about "a host's kahuna", on gift, to recipient, when to_kahuna, vp 4
clause cash: about "cashing a kula", on discard, vp value
clause Never Seen: on rot, when turn > 9, shells -3
start 20 fish 20 shells
Ben explores Samoa > Tonga
Ben builds kahuna at Tonga
Ana delivers red Samoa > Tonga
Ana gives Ben bought large shell     # costs 17; Ana 3 + 33 prestige; Ben 5 + 6 - 1 + 4 VP
Ben discards large shell             # Ben 11 VP
rot
end
"""


def played(name, number, turns, month, players="Ana, Ben", rules="", tag=None):
    """Return a game of so many turns."""
    turn = "Ana delivers red to Tonga: +1 vp\nrot\n"
    return (
        f"players {players}\nid {name}-{month}-{number}\ndate 2026-{month:02}-{number + 1:02}\n"
        f"rules advanced, name {name}, opening_passes 0{rules}\ntag revision {tag or name}\n"
        f"{turn * turns}note <b>{name}</b> dragged\nend\n"
    )


@pytest.fixture(scope="module")
def autumn():
    with temporary_archive(games(OWN_CLAUSES)) as archive:
        yield archive


@pytest.fixture(scope="module")
def season():
    """Spring's games last 9 or 10 turns, May's 4 or 5, and Autumn's three 4, 5 and 4."""
    logs = [played("Spring", n, 9 + n % 2, 3, tag="ab"[n // 5]) for n in range(10)]
    logs += [played("May", n, 4 + n % 2, 5, tag="c") for n in range(10)]
    logs += [played("Autumn", n, 4 + n % 2, 9, tag="Cc"[n % 2]) for n in range(3)]
    with temporary_archive(games(*logs)) as archive:
        yield archive


def figures(archive, question):
    found = {}
    for row in ask(archive, question).rows():
        found.setdefault(row["part"], {})[row["label"]] = row["value"]
    return found


def test_each_own_clause_has_a_row_and_one_that_is_off_has_none(autumn):
    fired = figures(autumn, "clauses")["How often each clause fires"]
    own = {"any gift (returned)": 1, "any gift (tax)": 1, "cashing a kula": 1, "Never Seen": 0}
    assert own.items() <= fired.items()
    assert fired["giving a gift"] == 1
    assert not {"kula already held", "giving a large item"} & fired.keys()

    flows = figures(autumn, "currencies")
    assert flows["Fish come from"]["any gift (returned)"] == 2
    assert flows["VP go to"] == {"any gift (tax)": 1}
    assert flows["Shells go to"]["Never Seen"] == 0


def test_own_clauses_discards_and_an_endless_track_leave_the_questions_true(autumn):
    assert figures(autumn, "kahuna")["What kahuna add"]["VP"] == pytest.approx((6 + 4) / 26)
    assert set(figures(autumn, "returns")["What returns pay"].values()) == {0}
    rot = figures(autumn, "dumping")["Left to rot"]
    assert (rot["Rotted away"], rot["Discarded by a player"]) == (0, 1)
    assert figures(autumn, "transactions")["Actions by kind"]["Discards"] == 1
    loop = figures(autumn, "prestige-cost")["The loop from resources to kula to VP and back"]
    assert loop == {"VP for a resource spent on kula": pytest.approx(25 / 17)}
    shorter = figures(autumn, "track-end")[
        "With a shorter track, the game would have ended in turn"
    ]
    assert shorter == {"End at 33": 1}


def test_rule_sets_are_compared_in_order_of_date(season):
    answer = ask(season, "length", by="rules")
    first, second = answer.comparisons
    assert first.sentence.startswith("From Spring to May: these 10 and 10 games can tell")
    # Each deviation is 0.527, and Student's t for 18 degrees of freedom is 2.101.
    assert (
        "from 9.5 to 4.5 turns, a difference of -5.0 (95% interval -5.5 to -4.5)" in first.sentence
    )
    assert second.sentence.startswith("From May to Autumn: these games cannot tell")
    assert not any(each.beyond_noise for each in second.differences)
    assert answer_summary(answer)["comparisons"][0]["differences"][0]["difference"] == -5


def test_a_tag_splits_a_rule_set_and_never_pools_two(season):
    answer = ask(season, "length", by="Revision")
    assert sorted(answer.census.groups.values()) == [3, 5, 5, 10]
    same, other = (each.sentence for each in answer.comparisons)
    # Two groups of 5 part by luck once in 126 times, and of 6 once in 462. There are 8 figures.
    assert "only 5 and 5 games, and even a large difference takes 6 of each" in same
    assert other.endswith("The two also differ in their rule sets.")
    with pytest.raises(UsageError, match='Did you mean "revision"'):
        ask(season, "length", by="revison")


def test_pooled_revisions_are_pointed_out(season):
    def shown(**options):
        document = answer_document(ask(season, "length", **options))
        return " ".join(text for text, _ in text_lines(document, 200))

    assert "--by revision" in shown()
    assert "pooled" not in shown(rules="autumn")  # "C" and "c" are one value


def test_a_rule_set_is_chosen_by_its_name(season, kula):
    said = json.loads(kula("ask", "length", season.path, "--rules", "may", "--json").stdout)
    assert [(group["rules_name"], group["games"]) for group in said["groups"]] == [("May", 10)]
    with pytest.raises(UsageError, match='Did you mean "Autumn"'):
        ask(season, "length", rules="Autum")


def test_namesakes_are_told_apart_and_unlike_tables_are_not_compared(archive_of):
    logs = (
        played("May", 0, 1, 1),
        played("May", 0, 1, 2, rules=", returns false"),
        played("June", 0, 1, 3, players="Ana, Ben, Cy"),
    )
    (only,) = ask(archive_of(*logs), "length", by="rules").comparisons
    assert only.title == "From May to May (returns false) (2 players)"


def test_the_report_follows_the_revisions_and_gathers_the_notes(season, monkeypatch):
    monkeypatch.setattr("kula_log.reports.balance.questions", lambda: ())
    page = balance_report(season, notes=True)
    assert re.findall(r">(\w+), 20\d\d-", page) == ["Spring", "May", "Autumn"]
    assert "From Spring to May: these 10 and 10 games can tell" in page
    assert page.count("&lt;b&gt;Autumn&lt;/b&gt; dragged") == 3
    assert "dragged" not in balance_report(season)


def test_an_archive_from_before_branches_is_asked_as_it_is():
    with temporary_archive(games(played("May", 0, 2, 1))) as archive:
        with duckdb.connect(archive.path) as db:
            db.execute("ALTER TABLE games DROP parent_id; ALTER TABLE games DROP rules_name")
        assert figures(archive, "length")["Length"]["Any number of colours"] == 2


def test_an_answer_follows_the_archive(tmp_path):
    archive = Archive(tmp_path / "kula.duckdb")
    for number in range(2):
        (log := tmp_path / f"{number}.kula").write_text(played("May", number, 1, 1))
        archive.index(log, jobs=1)
        assert list(ask(archive, "length").census.groups.values()) == [number + 1]


def test_the_headlines_are_those_of_the_file(autumn):
    answer = ask(autumn, "kahuna")
    (group,) = answer.census.groups
    assert [line.label for _, line in answer.headlines(group)] == ["Prestige", "VP"]


def test_a_difference_of_shares_has_newcombes_interval():
    change, _ = share_difference(share(48, 80), share(56, 70))
    # Wilson's intervals are 0.4905 to 0.7004, and 0.6918 to 0.8770.
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_single_games_give_a_difference_and_no_interval():
    assert mean_difference(mean([4]), mean([9]), (None, None)) == (Estimate(5, None, None, 2), 1)
