"""Each claim of a post-mortem, held against the replay's own state at the event that it names."""

import re
from collections import Counter

import pytest
from hypothesis import given, strategies as st

import kula_log
from engine.events import Rot
from engine.words import join
from kula_log.analysis.flows import journeys
from kula_log.analysis.measures import race
from kula_log.analysis.score_history import by_turn
from kula_log.render.charts.race import chances_chart
from kula_log.reports.postmortem import story
from kula_log.reports.review import moments
from kula_log.support.files import samples_folder
from tests.strategies import played_games

GAMES = st.booleans().flatmap(lambda holes: played_games(holes=holes))


class Table:
    """The game as it stood after an event, by the engine alone."""

    def __init__(self, result, seq):
        then = result.at(seq)
        self.unsure = then.known.unsure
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
    seqs[max(result.last_turn_seen, result.turn_of(0), *result.known.missed_turns)] = len(
        result.events
    )
    return {turn: Table(result, seq) for turn, seq in seqs.items() if turn}


def check_review(result):
    """Hold the moments to the log without that move, to the chart, and to the ledger."""
    reviewed = kula_log.review(result)
    told = moments.moments(reviewed)
    assert len(told) <= 5
    for moment in told:
        assert moment.turn == result.turn_of(moment.seq)
        assert moment.kind != "mistake" or moment.player not in result.winners
        check_hindsight(result, moment)
        chart = chances_chart(reviewed, [each.seq for each in told], moments.percent)
        check_swing(result, moment, chart["datasets"]["chances"])
    for part in moments.player_parts(reviewed):
        check_help(result, part)
        for mistake in part.mistakes:
            check_hindsight(result, mistake)


def check_hindsight(result, moment):
    for who, seq in claims(result, "Without NAME's (?:gift|return) at event N", moment.text):
        assert (seq, result.events[seq - 1].player) == (moment.seq, who)
        other = kula_log.replay(kula_log.branch(result, seq, keep=True))
        scores = {player.name: player.score for player in other.players}
        assert (other.status == "unfinished") == ("the game goes on" in moment.text)
        if moment.basis == "hindsight":
            assert other.winners not in ([], result.winners)
            is_kingmaking = who not in other.winners + result.winners
            assert ("loses either way" in moment.text) == is_kingmaking
        for names, score in claims(result, "NAMES (?:wins|share the win) with N", moment.text):
            assert (join(other.winners), scores[other.winners[0]]) == (names, score)
        if moment.basis == "hindsight":
            check_brackets(result, moment, other, result)
        for rival, score in claims(result, "to NAME's N", moment.text):
            assert scores[rival] == score


def check_brackets(result, moment, before, after):
    said = r"moved NAME from N prestige to N \(from ×N to ×N"
    for who, *figures in claims(result, said, moment.text.partition("would have")[0]):
        then, now = (Table(each, len(each.events)) for each in (before, after))
        multipliers = [then.place[who].multiplier, now.place[who].multiplier]
        assert figures == [then.prestige[who], now.prestige[who], *multipliers]


def check_swing(result, moment, points):
    for who, before, after in claims(result, "NAME's chance rose from N% to N%", moment.text):
        drawn = [p["words"] for p in points if p["player"] == who and p["seq"] >= moment.seq]
        assert before < after
        assert f"{after}%" in drawn


def check_help(result, note):
    given = Counter()
    for gift in result.gifts:
        if gift.giver == note.name:
            then, now = ({p.name: p.vp for p in result.at(gift.seq - n).players} for n in (1, 0))
            given[gift.recipient] += now[gift.recipient] - then[gift.recipient]
    for name, total in claims(result, "returns gave NAME N VP", note.helped or ""):
        assert given[name] == given.total() == total
    for total, names, most in claims(
        result, "gave rivals N VP, and most to NAMES: N", note.helped or ""
    ):
        assert (total, most) == (given.total(), max(given.values()))
        assert names == join(name for name in result.names if given[name] == most)


def check_story(result):
    answers = story.answers(result)
    when = answers.pop("When the lead settled", "")
    answers.pop("Who fed whom", None)
    why = " ".join([story.how_it_was_won(result), *answers.values()])
    if result.known.unsure:
        assert not when
        assert why.startswith("The log cannot say")
    if result.status != "finished" or result.known.unsure:
        return
    ends, last, winner = turn_ends(result), Table(result, len(result.events)), result.winners[0]
    if len(result.winners) == 1:
        gains = [*claims(result, "N VP from ", why), *claims(result, "a gain of N", why)]
        losses = [*claims(result, "N VP for ", why), *claims(result, "a loss of N", why)]
        vp = next(player.vp for player in result.players if player.won)
        assert sum(n for (n,) in gains) - sum(n for (n,) in losses) == vp
    denied = any(last.score(name) > last.score(winner) for name in result.names)
    assert ("had the best score" in why) == denied
    for who, seq in claims(result, "NAME had faced elimination since event N", why):
        assert not Table(result, seq - 1).place[who].eliminated
        assert Table(result, seq).place[who].eliminated
    for (turn,) in claims(result, "In turn N of", when):
        assert all(winner in end.leaders for own, end in ends.items() if own >= turn)
        assert all(missed <= turn for missed in result.known.missed_turns)
    for (turn,) in claims(result, "(?:still behind at the end of|end behind is) turn N", when):
        assert winner not in ends[turn].leaders
        assert not ends[turn].unsure
    if "was never behind" in when:
        assert result.known.missed_turns <= {0}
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
    check_review(result)
    check_story(result)


@pytest.mark.parametrize(
    "log",
    [*samples_folder().glob("*.kula"), *samples_folder().glob("*.jsonl")],
    ids=lambda p: p.stem,
)
def test_what_is_said_of_a_sample_is_so_in_its_replay(log):
    result = kula_log.replay(kula_log.read(log))
    check_review(result)
    check_story(result)


@given(played_games(holes=True))
def test_nothing_is_measured_across_a_gap(game):
    result = kula_log.replay(game)
    if result.known.missed_turns - {0}:
        assert (race(result).lead_changes, race(result).comeback) == (None, None)
    rotted = [journey.last for journey in journeys(result) if journey.rotted]
    assert all(isinstance(result.events[step.seq - 1], Rot) for step in rotted)
    for end in by_turn(result):
        if end.is_known():
            table = Table(result, end.seq)
            assert (table.unsure, list(table.place.values())) == ([], end.places)
