"""Measure the default bots' games in the usual world, to set them beside the designer's diary."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

import kula_log
from engine.selfplay.model import Model
from kula_log import Deliver, Explore, Market, Replay
from kula_log.analysis.measures import pace

GAMES = 200
SEED = 77  # not one of the seeds on which the bots were tuned
EARLY_TURNS = 6


def tally(result: Replay) -> Counter[str]:
    counts = Counter(event.type for event in result.events)
    owners = {}
    for event, turn in zip(result.events, result.event_turns, strict=True):
        if isinstance(event, Explore):
            owners[frozenset(event.route)] = event.player
            paid = -sum(change.fish + change.shells for change in event.changes)
            counts["bids"] += turn > 0
            counts["high bids"] += turn > 0 and paid > Model().least_bid
        elif isinstance(event, Market):
            counts["stacks"] += event.change < 0
        elif isinstance(event, Deliver) and turn <= EARLY_TURNS:
            for leg in pairwise(event.path):
                counts["legs"] += 1
                counts["rivals' legs"] += owners[frozenset(leg)] != event.player
    return counts


def describe(settings: dict[str, object]) -> dict[str, object]:
    results = list(map(kula_log.replay, kula_log.simulate(GAMES, seed=SEED, settings=settings)))
    counts = sum(map(tally, results), Counter[str]())
    paces = list(map(pace, results))
    first_gifts = [each.first_gift_turn for each in paces if each.first_gift_turn]
    turns = [result.turns for result in results]
    return {
        "turns: least, mean, most": (min(turns), fmean(turns), max(turns)),
        "ended within 14 turns": fmean(r.status == "finished" and r.turns <= 14 for r in results),
        "endings": Counter(result.end_cause for result in results),
        "stacks for each player": counts["stacks"] / sum(len(r.players) for r in results),
        "bids above the least": counts["high bids"] / counts["bids"],
        "early legs on rivals' routes": counts["rivals' legs"] / counts["legs"],
        "first gift: earliest and mean turn": (min(first_gifts), fmean(first_gifts)),
        "prestige in the last turn": fmean(each.last_turn_share or 0 for each in paces),
        "enhancements": counts["enhance"],
    }


if __name__ == "__main__":
    variants: list[dict[str, object]] = [{}, {"prestige_end": "none", "returns": False}]
    for variant in variants:
        print(variant or "advanced")
        for measure, value in describe(variant).items():
            print(f"  {measure}: {value}")
