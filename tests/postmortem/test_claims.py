"""Each claim of a post-mortem, held against the replay's own state at the event that it names."""

import re

import pytest
from hypothesis import given, strategies as st

import kula_log
from engine.events import Gap, Has, Rot
from engine.words import join
from kula_log.analysis.item_journeys import journeys
from kula_log.analysis.measures import race
from kula_log.analysis.missed_chances import chances
from kula_log.analysis.score_history import by_turn
from kula_log.reports.postmortem import story
from kula_log.reports.postmortem.race import highlights
from kula_log.support.samples import samples_folder
from tests.strategies import played_games

GAMES = st.booleans().flatmap(lambda holes: played_games(holes=holes))


class Table:
    """The game as it stood after an event, by the engine alone."""

    def __init__(self, result, seq):
        then = result.at(seq)
        self.unsure = then.unsure
        self.place = dict(zip(then.names, then.placings, strict=True))
        self.prestige = {player.name: player.prestige for player in then.players}
        self.leaders = [name for name, place in self.place.items() if place.rank == 1]

    def score(self, name):
        return self.place[name].score


def claims(result, pattern, text):
    """Find a sentence's parts. NAME, NAMES and N stand for a player, several, and a number."""
    name = "|".join(map(re.escape, result.names))
    parts = {
        "NAMES": rf"((?:{name})(?:(?:, | and )(?:{name}))*)",
        "NAME": f"({name})",
        "N": r"(-?\d+(?:,\d{3})*)",
    }
    for found in re.finditer(re.sub(r"\b(NAMES|NAME|N)\b", lambda m: parts[m[0]], pattern), text):
        yield [g if g.lstrip("-")[0].isalpha() else int(g.replace(",", "")) for g in found.groups()]


def turn_ends(result):
    """Return the table at each rot, and at the finish in place of the last turn's."""
    rots = [seq for seq, event in enumerate(result.events, 1) if isinstance(event, Rot)]
    seqs = {result.turn_of(seq): seq for seq in rots}
    seqs[max(result.turns, result.turn_of(0), *result.missed_turns)] = len(result.events)
    return {turn: Table(result, seq) for turn, seq in seqs.items() if turn}


def check_turning_points(result):
    for event in highlights(result):
        before, after = Table(result, event.seq - 1), Table(result, event.seq)
        text = f"{event.title} {event.text}"
        assert not isinstance(result.events[event.seq - 1], Gap | Has)
        if re.search("lead|level|ahead", event.title):
            assert before.unsure == after.unsure == []
        for (who,) in claims(result, "NAME makes the largest", text):
            assert after.score(who) > before.score(who)
            assert who not in before.unsure + after.unsure
        for who, passed in claims(result, "NAME takes the lead(?: back)? from NAMES", text):
            assert (join(before.leaders), after.leaders) == (passed, [who])
        for who, others in claims(result, "NAME draws level with NAMES", text):
            assert who not in before.leaders
            assert join(name for name in after.leaders if name != who) == others
        for who, others in claims(result, "NAME pulls ahead of NAMES", text):
            assert after.leaders == [who]
            assert join(name for name in before.leaders if name != who) == others
        for who, then, now in claims(result, "NAME's projected score goes from N to N", text):
            assert (before.score(who), after.score(who)) == (then, now)
            assert who not in after.unsure
        for who, since in claims(result, "NAME has a higher score, but (now|still) has", text):
            assert after.place[who].eliminated
            assert after.score(who) > after.score(after.leaders[0])
            assert before.place[who].eliminated == (since == "still")
        for (who,) in claims(result, "NAME has the same score, but less prestige", text):
            assert after.score(who) == after.score(after.leaders[0])
            assert after.prestige[who] < after.prestige[after.leaders[0]]
        for (who,) in claims(result, "NAME no longer faces elimination", text):
            assert (before.place[who].eliminated, after.place[who].eliminated) == (True, False)
        for who, end in claims(result, "NAME reaches the track's end at N", text):
            assert max(before.prestige.values()) < end <= after.prestige[who]
        if "never ends a turn behind again" in text:
            later = [end for turn, end in turn_ends(result).items() if turn >= event.turn]
            assert all(result.winners[0] in end.leaders and not end.unsure for end in later)


def check_story(result):
    answers = story.answers(result)
    why, when = answers.get("Why", ""), answers.get("When it was decided", "")
    if result.unsure:
        assert not when
        assert (why or answers["So far"]).startswith("The log cannot say")
    if result.status != "finished" or result.unsure:
        return
    ends, last, winner = turn_ends(result), Table(result, len(result.events)), result.winners[0]
    if len(result.winners) == 1:
        gains = [*claims(result, "N VP from ", why), *claims(result, "a gain of N", why)]
        losses = [*claims(result, "N VP for ", why), *claims(result, "a loss of N", why)]
        vp = next(player.vp for player in result.players if player.won)
        assert sum(n for (n,) in gains) - sum(n for (n,) in losses) == vp
    denied = any(last.score(name) > last.score(winner) for name in result.names)
    assert ("That cost" in why) == denied
    for who, seq in claims(result, "NAME had faced elimination since event N", why):
        assert not Table(result, seq - 1).place[who].eliminated
        assert Table(result, seq).place[who].eliminated
    for (turn,) in claims(result, "In turn N of", when):
        assert all(winner in end.leaders for own, end in ends.items() if own >= turn)
        assert all(missed <= turn for missed in result.missed_turns)
    for (turn,) in claims(result, "(?:still behind at the end of|end behind is) turn N", when):
        assert winner not in ends[turn].leaders
        assert not ends[turn].unsure
    if "was never behind" in when:
        assert result.missed_turns <= {0}
        assert all(winner in end.leaders and not end.unsure for end in ends.values())
    for ahead, seq in claims(result, "But NAMES w[a-z]+ ahead during .*? event N", when):
        assert join(Table(result, seq - 1).leaders) == ahead
    for (most,) in claims(result, "was at most N behind", when):
        assert most == max(end.score(end.leaders[0]) - end.score(winner) for end in ends.values())
        worst = max(
            end.score(name) - end.score(winner) for end in ends.values() for name in end.place
        )
        assert worst == most or f"was {worst:,} higher" in when
    for seq, restated in claims(result, "behind after event N .*? restated at event N", when):
        assert set(result.winners).isdisjoint(Table(result, seq).leaders)
        assert not set(result.winners).isdisjoint(Table(result, restated).leaders)


@given(GAMES, st.booleans())
def test_what_is_said_of_a_random_game_is_so_in_its_replay(game, end_it):
    result = kula_log.replay(game)
    if end_it and result.status == "unfinished" and not result.state.enhanced:
        result = kula_log.replay(kula_log.Game(game.header, [*game.events, kula_log.End()]))
    check_turning_points(result)
    check_story(result)


@pytest.mark.parametrize(
    "log",
    [*samples_folder().glob("*.kula"), *samples_folder().glob("*.jsonl")],
    ids=lambda p: p.stem,
)
def test_what_is_said_of_a_sample_is_so_in_its_replay(log):
    result = kula_log.replay(kula_log.read(log))
    check_turning_points(result)
    check_story(result)


@given(played_games(holes=True))
def test_nothing_is_measured_or_blamed_across_a_gap(game):
    result = kula_log.replay(game)
    if result.missed_turns - {0}:
        assert (race(result).lead_changes, race(result).comeback) == (None, None)
    first_gap = min(result.gaps, default=len(result.events))
    assert all(chance.seq < first_gap for chance in chances(result) or ())
    rotted = [journey.last for journey in journeys(result) if journey.rotted]
    assert all(isinstance(result.events[step.seq - 1], Rot) for step in rotted)
    for end in by_turn(result):
        if end.is_known():
            table = Table(result, end.seq)
            assert (table.unsure, list(table.place.values())) == ([], end.places)
