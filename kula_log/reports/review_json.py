"""What `kula review --json` prints of a game."""

from msgspec.structs import asdict

from kula_log.analysis.review.decisions import Decision
from kula_log.analysis.review.result import Review
from kula_log.reports import review as words
from kula_log.reports.game_json import winner_fields
from kula_log.reports.review_limits import doubtful, missing


def review_summary(review: Review) -> dict[str, object]:
    result = review.result
    return {
        "game_id": result.game.id,
        "path": result.game.source.path,
        "status": result.status,
        **winner_fields(result),
        "chances": [_chances(review, seq) for seq in range(len(review.chances))],
        "hindsight": review.hindsight,
        "decisions": list(map(_decision, review.decisions)),
        "moments": [
            {key: value for key, value in asdict(moment).items() if key != "decision"}
            for moment in words.moments(review)
        ],
        "missing": missing(review),
        "doubtful": doubtful(review),
        "assumed": review.assumed,
        "caveat": words.BOTS_CAVEAT,
    }


def _chances(review: Review, seq: int) -> dict[str, object]:
    if not (played := review.played_out.get(seq)):
        return {"seq": seq, "players": review.chances[seq], "basis": "standings"}
    return {
        "seq": seq,
        "players": {name: chance.value for name, chance in played.items()},
        "basis": "played out",
        "intervals": {name: [chance.low, chance.high] for name, chance in played.items()},
        "games": next(iter(played.values())).n,
        "standings": review.chances[seq],
    }


def _decision(decision: Decision) -> dict[str, object]:
    return {
        "seq": decision.seq,
        "turn": decision.turn,
        "player": decision.player,
        "kind": decision.kind,
        "passed": decision.passed,
        "loss": decision.loss,
        "noise": decision.noise,
        "mistake": decision.is_mistake,
        "basis": decision.basis,
        "better": decision.best.lines,
        "made": {"lines": decision.made.lines, "chances": decision.made.chances},
        "alternatives": [{"lines": o.lines, "chances": o.chances} for o in decision.alternatives],
    }
