"""Clauses that forbid and end, the later occasions, and facts about the whole table."""

import pytest

import kula_log as k
from engine.moves import all_legal_gifts, legal_discards, legal_returns
from engine.referee import apply
from engine.settings import SettingError
from kula_log.render.narration import narrate
from kula_log.render.wording import outcome
from kula_log.support.files import samples_folder

CURES = samples_folder() / "cures"
ONE_GIFT = 'clause one: on gift, when gifts > 1, forbid, about "a second gift"\n'
TWO_GIFTS = "Ana delivers to Tonga\nAna gives Ben bought small fish\nAna gives Cy bought small fish"
# Prestige, VP and score, then the winner and the cause, as each log's comments work them out.
WORKED_OUT = {
    "one-gift": ([(38, 45, 180), (31, 51, 204), (20, 32, 96)], "Ben", "prestige"),
    "turn-cap": ([(38, 49, 196), (31, 53, 212), (22, 35, 105)], "Ben", "prestige"),
    "end-at-once": ([(37, 56, 224), (31, 51, 204), (20, 30, 90)], "Ana", "end_at_return"),
    "settled": ([(22, 72, 216), (14, 28, 56), (8, 21, 21)], "Ana", "settled"),
}


def codes(result):
    return [(problem.severity, problem.code) for problem in result.problems]


def totals(result, track):
    return [getattr(player, track) for player in result.players]


@pytest.mark.parametrize("name", WORKED_OUT)
def test_a_cures_game_scores_as_its_comments_say(name):
    result, (scores, winner, cause) = k.replay(k.read(CURES / f"{name}.kula")), WORKED_OUT[name]
    assert result.rules == k.load_rules(CURES / f"{name}.toml")
    assert (result.problems, result.winners, result.end_cause) == ([], [winner], cause)
    assert [(p.prestige, p.vp, p.score) for p in result.players] == scores


def test_a_forbidden_move_is_an_error_unless_it_stood(play):
    refused, allowed = (play(ONE_GIFT + TWO_GIFTS + end) for end in ("", ", stood"))
    assert (codes(refused), totals(refused, "prestige")[0]) == ([("error", "forbidden")], 2)
    assert '"a second gift"' in refused.errors[0].message
    assert (codes(allowed), totals(allowed, "prestige")[0]) == ([("warning", "forbidden")], 4)


@pytest.mark.parametrize(
    ("clause", "legal", "forbidden"),
    [
        (
            "explore, when paid < 3",
            "explores Fiji > Niue: -2 fish -1 shells",
            "explores Niue > Hao",
        ),
        (
            "build, when is_proa and not is_explorer and proas >= 3",
            "builds proa",
            "builds proa this turn",
        ),
        ("build, when is_move", "builds kahuna at Fiji", "moves kahuna Fiji > Tonga"),
        ("discard, when large", "discards small fish", "discards large fish"),
    ],
)
@pytest.mark.parametrize("suffix", ["kula", "jsonl", "csv", "xlsx"])
def test_each_kind_of_move_can_be_forbidden_and_stand(
    play, tmp_path, clause, legal, forbidden, suffix
):
    log = (
        f"Ana has fresh small fish, fresh large fish\nclause no: on {clause}, forbid\n"
        f"Ana {legal}\nAna {forbidden}"
    )
    assert [(each.seq, each.code) for each in play(log).problems] == [(2, "forbidden")]
    stood = play(f"{log}, stood")
    assert codes(stood) == [("warning", "forbidden")]
    k.write([stood.game], path := tmp_path / f"game.{suffix}")
    assert (k.read(path).id, k.read(path).format) == (stood.game.id, 3)


def test_a_forbidden_move_is_never_offered(play):
    rules = (
        "clause a: on gift, when recipient_prestige > 0 or (large and not enhanced), forbid\n"
        "clause b: on return, when large, forbid\nclause c: on discard, when shell, forbid\n"
    )
    begun = f"{rules}Cy has 1 prestige\nAna has fresh small shell\nAna delivers to Tonga\n"
    state = play(begun).state
    offered = {(len(move), move[-1].to, move[-1].size) for move in all_legal_gifts(state)}
    assert offered == {(1, "Ben", "small"), (2, "Ben", "large")}
    assert legal_discards(state, "Ana") == []
    given = play(f"{begun}Ana gives Ben bought small fish").state
    assert [move[-1].size for move in legal_returns(given, "Ben")] == ["small"]


def test_a_gap_explains_only_a_limit_that_depends_on_what_was_missed(play):
    capped = "clause cap: on gift, when giver_prestige < 5, forbid\ngap\n"
    assert codes(play(capped + TWO_GIFTS)) == []
    assert codes(play(f"{ONE_GIFT}gap\n{TWO_GIFTS}")) == [("error", "forbidden")]


def test_an_ending_sees_what_the_event_paid_and_waits_for_the_rot(play):
    log = "clause last: on gift, to giver, when giver_prestige == 2, vp 5, ends turn\n" + TWO_GIFTS
    going, over, played_on = play(log), play(f"{log}\nrot"), play(f"{log}\nrot, stood\nrot")
    assert (going.status, totals(going, "vp")) == ("unfinished", [5, 1, 1, 0])
    assert narrate(going)[1].text.endswith("That makes this the last turn: last.")
    assert (over.end_cause, over.turns, over.winners) == ("last", 3, ["Ana"])
    assert outcome(over).endswith('The game ended in turn 3 by the clause "last".')
    assert (played_on.status, codes(played_on)) == ("unfinished", [("warning", "played-on")])


def test_nothing_follows_an_ending_at_once(play):
    result = play("clause over: on gift, when top_vp > 0, ends now\n" + TWO_GIFTS)
    assert (codes(result), len(result.events)) == ([("error", "game-over")], 2)


def test_one_player_is_enough_to_end_on_a_rot_or_a_delivery(play):
    for on, line in ("rot", "rot"), ("deliver", "Ana delivers to Fiji"):
        assert (
            play(f"Di has 9 vp\nclause c: on {on}, when vp > 8, ends now\n{line}").end_cause == "c"
        )


def test_no_game_ends_on_totals_that_a_gap_hides(play):
    log = "clause c: on rot, when top_vp > 8, ends turn\nadjust Ana +9 vp\ngap\nrot"
    assert play(log).status == "unfinished"


@pytest.mark.parametrize(
    ("end", "vp"),
    [
        ("rot\nend", 2),
        ("rot\nwinner Ben", 2),
        ("adjust Ana +40 prestige\nrot\nend", 2),  # once, though the track and the line both end it
        ("end", 4),  # the rot has not yet taken the stale items
        ("rot\nend abandoned", 0),
    ],
)
def test_the_end_pays_once(play, end, vp):
    hand = "Ben has fresh small fish, stale small fish, stale large fish\n"
    result = play(
        f"{hand}clause keepsakes: on end, vp 2 * stale_items\nAna delivers to Fiji\n{end}"
    )
    assert totals(result, "vp") == [0, vp, 0, 0]
    assert all(row.turn == 3 for row in result.ledger)


def test_exploring_and_building_pay(play):
    result = play(
        "clause a: on explore, vp paid + routes\nclause b: on build, when is_kahuna, prestige 3\n"
        "Ana explores Fiji > Niue: -2 fish -3 shells, Ben -1 fish\n"
        "Ben builds proa\nCy builds kahuna at Niue"
    )
    assert (totals(result, "vp"), totals(result, "prestige")) == ([6, 0, 0, 0], [0, 0, 3, 0])


@pytest.mark.parametrize(
    ("fact", "values"),
    [
        ("rank", [1, 2, 2, 4]),
        ("turn_prestige", [2, 0, 5, 0]),
        ("top_prestige - least_prestige", [12] * 4),
        ("top_vp - least_vp", [20] * 4),
        ("lead", [4] * 4),  # 12 times 2, less 20 times 1
    ],
)
def test_facts_about_the_table(play, fact, values):
    result = play(
        f"Ana has 10 prestige 12 vp\nBen has 5 prestige 20 vp\nclause c: on rot, shells {fact}\n"
        "adjust Ana +2 prestige, Cy +5 prestige\nrot"
    )
    paid = {row.player: row.amount for row in result.rows_of(2)}
    assert [paid.get(name, 0) for name in result.names] == values


def test_the_ranks_and_gains_of_a_gifts_two_players(play):
    result = play(
        "Cy has 9 prestige\nclause c: on gift, to giver, fish 10 * giver_rank + recipient_rank,"
        " shells 10 * giver_turn_prestige + recipient_turn_prestige\n"
        "adjust Ana +2 prestige, Ben +1 prestige\n"
        "Ana delivers to Tonga\nAna gives Ben bought small fish"
    )
    assert [row.amount for row in result.ledger if row.reason == "c"] == [23, 21]


def test_a_turns_prestige_begins_again_and_leaves_out_restated_totals(play):
    result = play(
        "clause c: on rot, shells turn_prestige\nadjust Ana +3 prestige\nrot\n"
        "Ana has 20 prestige\nadjust Ana +1 prestige\nrot"
    )
    assert [row.amount for row in result.ledger if row.reason == "c"] == [3, 1]


def test_an_ending_that_fails_leaves_the_state_as_it_was(play):
    state = play(
        "clause c: on gift, when 1 // (2 - top_prestige), ends now\nAna delivers to Tonga"
    ).state
    with pytest.raises(k.IllegalEventError, match="clause-failed"):
        apply(state, k.Gift("Ana", "Ben", "fish", "small", "bought"))
    assert (state.players["Ana"].prestige, state.journal.gifts) == (0, [])


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"on": "rot", "forbid": True}, "can forbid only on"),
        ({"on": "gift", "forbid": True, "ends": "now"}, "does nothing else"),
        ({"on": "gift", "forbid": True, "vp": 1, "to": "giver"}, "does nothing else"),
        ({"on": "end", "ends": "now"}, "already over"),
        ({"on": "rot", "ends": True}, "turn"),
        ({"on": "gift", "ends": "now", "vp": 1}, '"to"'),
        ({"on": "gift", "forbid": False}, "pays nothing"),
        ({"on": "explore", "when": "is_proa", "forbid": True}, "not a fact here"),
    ],
)
def test_a_clause_that_makes_no_sense_is_refused(fields, said):
    with pytest.raises(SettingError, match=said):
        k.Rules(clauses={"c": fields})


def test_a_fractional_multiplier_is_told_how_to_scale():
    with pytest.raises(SettingError, match="Scale them all"):
        k.load_rules("advanced, multiplier_steps 10 20, multipliers 1 1.5 2")


def test_only_a_clause_that_needs_it_takes_the_new_format(play):
    formats = {"on rot, vp 1": 2, "on rot, vp rank": 3, "on end, vp 1": 3, "on rot, ends turn": 3}
    assert {text: play(f"clause c: {text}\n").game.format for text in formats} == formats


def test_a_whatif_names_a_forbidden_move_and_stops_at_a_new_ending(play):
    game = play(f"{TWO_GIFTS}\nAna builds proa\nrot\nrot\nend").game
    forbids = {"gift": {"on": "gift", "when": "gifts > 1"}, "build": {"on": "build"}}
    limits = {f"no {on}": fields | {"forbid": True} for on, fields in forbids.items()}
    limited = k.whatif(game, {"clauses": limits})
    assert [(each.seq, each.code) for each in limited.breaches] == [
        (3, "forbidden"),
        (4, "forbidden"),
    ]
    for ends, events in ("now", 2), ("turn", 5):
        cut = k.whatif(game, {"clauses": {"c": {"on": "gift", "ends": ends}}}).rescored
        assert (cut.end_cause, cut.last_turn_seen, len(cut.events)) == ("c", 3, events)


def test_a_game_that_ended_at_once_goes_on_under_the_usual_rules_and_without_its_last_move():
    game = k.read(CURES / "end-at-once.kula")
    assert k.whatif(game, k.Rules()).rescored.status == "unfinished"
    assert [each.status for each in k.review(k.replay(game)).hindsight] == ["unfinished"] * 2


LIMITS = {
    "a": {"on": "explore", "when": "turn > 0 and paid < 14", "forbid": True},
    "b": {"on": "build", "when": "is_kahuna or paid == 0", "forbid": True},
    "c": {"on": "return", "when": "giver_rank == 1", "forbid": True},
    "d": {"on": "build", "when": "proas > 3", "ends": "now"},
    "e": {"on": "end", "vp": "routes"},
}


@pytest.mark.parametrize("rules", [*WORKED_OUT, LIMITS], ids=[*WORKED_OUT, "many"])
def test_bots_keep_to_limits_and_endings(rules):
    rules = k.Rules(clauses=rules) if rules is LIMITS else k.load_rules(CURES / f"{rules}.toml")
    settings = {"free_proas": True, "extra_piece_prestige": 1}
    bots = ["random", "generous", "default"]
    for game in k.simulate(2, players=3, rules=rules, settings=settings, bots=bots, jobs=1):
        assert (k.replay(game).status, k.replay(game).problems) == ("finished", [])


def test_bots_say_so_if_the_opening_is_forbidden():
    rules = k.Rules(clauses={"c": {"on": "explore", "when": "routes > 1", "forbid": True}})
    with pytest.raises(SettingError, match="cannot finish the opening"):
        list(k.simulate(1, rules=rules, jobs=1))
