"""Every output agrees on a game's result, and on what is not known of it.

The truth is worked out here from the rules, for games whose holes the test itself makes.
"""

import csv
import json
from collections import Counter
from dataclasses import dataclass
from random import Random

import pytest

import kula_log
from kula_log.questions.game_search import Search, find_games
from kula_log.reports.postmortem.page import game_report
from kula_log.reports.whatif import totals_columns

GAMES = 60
NAMES = ("Ana", "Ben", "Cy")
TRACKS = ("prestige", "vp")


@dataclass
class Truth:
    text: str
    totals: dict  # by name and track, with None for unknown
    turns: int | None
    stated: str | None = None
    finished: bool = True

    def computed(self, step):
        prestige, vp = ([self.totals[name, track] for name in NAMES] for track in TRACKS)
        if None in prestige or not self.finished:
            return []
        running = [n for n in range(3) if prestige[n] > min(prestige)] or range(3)
        if len(running) == 1:
            return [NAMES[running[0]]]
        if any(vp[n] is None for n in running):
            return []
        merits = {NAMES[n]: (vp[n] * (prestige[n] // step + 1), prestige[n]) for n in running}
        return [name for name in merits if merits[name] == max(merits.values())]

    @property
    def result(self):
        if not self.finished:
            return [], None, []
        if self.stated:
            return [self.stated], "stated", []
        winners = self.computed(10)
        plausible = {name for step in range(5, 16) for name in self.computed(step)}
        others = sorted(plausible - set(winners))
        return winners, "assumed" if others else "computed" if winners else "unknown", others


def rising(random, turns):
    """Return everyone's totals after each turn. Nobody reaches the track's end."""
    now, course = dict.fromkeys(((name, track) for name in NAMES for track in TRACKS), 0), []
    for _ in range(turns):
        now = {key: total + random.randint(1, 8) for key, total in now.items()}
        course.append(now)
    return course


def a_log(random, title):
    turns = random.randint(2, 4)
    lines = [f"title {title}", f"players {', '.join(NAMES)}", "resume turn 1"]
    course, unknown = rising(random, turns), set()
    for before, now in zip([dict.fromkeys(course[0], 0), *course], course, strict=False):
        for name, track in now:
            hidden = random.random() < 0.03
            unknown |= {(name, track)} if hidden else set()
            amount = "?" if hidden else now[name, track] - before[name, track]
            lines.append(f"adjust {name} +{amount} {track}")
        lines += ["Ana delivers to Fiji", "rot"]
    if hole := random.choice([None, None, None, "gap", "resume turn 8"]):
        lines.append(hole)
        turns, unknown = None if hole == "gap" else 8, set(course[-1])
    for name, track in sorted(unknown):
        if random.random() < 0.8:
            lines.append(f"{name} has {course[-1][name, track]} {track}")
            unknown.remove((name, track))
    stated = random.choice(NAMES)
    end = random.choice([*["end"] * 5, "end abandoned", f"end {stated} wins", f"winner {stated}"])
    totals = {key: None if key in unknown else total for key, total in course[-1].items()}
    text = "\n".join([*lines, end])
    return Truth(text, totals, turns, stated if stated in end else None, "abandoned" not in end)


def a_sheet(random, title):
    course, stated = rising(random, 3), random.choice([None, None, *NAMES])
    rows = [f"Title: {title}", *([f"Winner: {stated}"] if stated else [])]
    if random.random() < 0.4:
        rows += ["player,prestige,vp"]
        rows += [f"{n},{course[-1][n, 'prestige']},{course[-1][n, 'vp']}" for n in NAMES]
        return Truth("\n".join(rows), course[-1], None, stated)
    rows.append(",".join(["turn", *(f"{name} {track}" for name, track in course[0])]))
    for turn, now in enumerate(course, 1):
        totals = {key: None if turn > 1 and random.random() < 0.15 else now[key] for key in now}
        cells = (random.choice(["", "?"]) if n is None else str(n) for n in totals.values())
        rows.append(",".join([str(turn), *cells]))
    return Truth("\n".join(rows), totals, 3, stated)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder, truths, random = tmp_path_factory.mktemp("season"), {}, Random(22)
    for number in range(GAMES):
        make, suffix = (a_log, "kula") if number % 3 else (a_sheet, "csv")
        truths[path := folder / f"g{number}.{suffix}"] = make(random, f"g{number}")
        path.write_text(truths[path].text)
    bases = {truth.result[1] for truth in truths.values()}
    assert bases == {"stated", "computed", "assumed", "unknown", None}
    with kula_log.temporary_archive(folder) as archive:
        yield folder, truths, archive


def fields(found):
    return found["winners"], found["winner_basis"], found["other_winners"]


def test_the_text_and_the_report_agree(season, kula):
    reported = Counter()
    for path, truth in season[1].items():
        winners, basis, others = truth.result
        texts = [kula("replay", path).stdout]
        reported[basis, path.suffix] += 1
        if reported[basis, path.suffix] == 1:  # drawing a report's charts is slow
            texts.append(game_report(kula_log.replay(kula_log.read(path)), ""))
        for text in texts:
            text = " ".join(text.split())
            assert ("The result is unknown" in text) == (basis == "unknown")
            assert ("if the multiplier rises" in text) == (basis == "assumed")
            assert ("as the log states" in text) == (basis == "stated")
            named = [
                n
                for n in NAMES
                if any(f"{n} wins{how}" in text for how in (" with", " if", ", as"))
            ]
            assert named == (winners if len(winners) == 1 else [])
            assert all(f"{name} at a" in text for name in others[:1])


def test_the_json_agrees(season, kula):
    folder, truths, _ = season
    reviews, whatifs = (
        {each["path"]: each for each in json.loads(kula(*command, folder, "--json").stdout)}
        for command in (("review", "-j", 1), ("whatif", "--set", "small_price=9"))
    )
    for path, truth in truths.items():
        replayed = json.loads(kula("replay", path, "--json").stdout)
        review, what = reviews[str(path)], whatifs[str(path)]
        assert fields(replayed) == fields(review) == fields(what["recorded"]) == truth.result
        assert what["whatif"]["winners"] == truth.computed(10)
        assert what["winner_changes"] is (False if truth.computed(10) else None)
        assert replayed["turns"] == truth.turns
        unknown = {(n, t) for n, tracks in replayed["unknown_totals"].items() for t in tracks}
        assert unknown == {key for key, total in truth.totals.items() if total is None}
        if truth.finished:
            last = review["chances"][-1]["players"]
            assert [name for name, chance in last.items() if chance] == truth.result[0]


def test_sql_and_csv_agree(season, kula):
    _, truths, archive = season
    query = "SELECT * FROM games JOIN players USING (game_id)"
    written = csv.DictReader(
        kula("sql", query, "--archive", archive.path, "--format", "csv").stdout.splitlines()
    )
    cells = {(row["title"], row["player"]): row for row in written}
    rows = {(row["title"], row["player"]): row for row in archive.sql(query).to_dicts()}
    listed = dict(find_games(archive, Search()).select("title", "winners").rows())
    for path, truth in truths.items():
        winners, basis, others = truth.result
        rescored = totals_columns(kula_log.whatif(kula_log.read(path), {"small_price": 9}))
        assert (listed[path.stem] == "unknown") == (basis == "unknown")
        assert all(name in listed[path.stem] for name in winners + others)
        for seat, name in enumerate(NAMES):
            expected = {
                "winners": ", ".join(winners) or None,
                "winner_basis": basis,
                "other_winners": ", ".join(others) or None,
                "turns": truth.turns,
                "won": None if basis == "unknown" else name in winners,
                "win_share": (name in winners) / len(winners) if winners else None,
                **{track: truth.totals[name, track] for track in TRACKS},
            }
            assert {key: rows[path.stem, name][key] for key in expected} == expected
            for key, value in expected.items():
                assert (cells[path.stem, name][key] == "") == (value is None)
            assert rescored["vp_whatif"][seat] == truth.totals[name, "vp"]
            assert bool(rescored["won_whatif"][seat]) == (name in truth.computed(10))


def test_the_questions_agree(season):
    _, truths, archive = season
    decided = [truth.result[0] for truth in truths.values() if truth.result[0]]
    lengths = [truth.turns for truth in truths.values() if truth.finished and truth.turns]
    wins = sum(("Ana" in winners) / len(winners) for winners in decided)
    for question, label, games, total in (
        ("seats", "Seat 1", len(decided), wins),
        ("person", "Wins", len(decided), wins),
        ("length", "Any number of colours", len(lengths), sum(lengths)),
    ):
        answer = kula_log.ask(archive, question, include="partial", person="Ana")
        figure = answer.frame().filter(label=label).row(0, named=True)
        assert (figure["games"], figure["value"]) == (games, pytest.approx(total / games))
        assumed = sum(truth.result[1] == "assumed" for truth in truths.values())
        assert (f"The winner of {assumed} of" in answer.sentence) == (question != "length")
