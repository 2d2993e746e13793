"""Every problem names what is wrong, and what to write instead."""

from pathlib import Path

import pytest

import kula_log

CASES = Path(__file__).parent.parent / "cases"
TOLD = {
    "error-already-gifted": ("Ben already had", '"Ana delivers"', '", stood"'),
    "error-ambiguous-item": ("Ana holds both", '"fresh" or "stale"'),
    "error-cannot-afford": ("Ana cannot pay 17 from 5 fish and 5 shells", "income is missing"),
    "error-enhanced-not-given": ("Ana has just enhanced a fish", '"large fish"'),
    "error-game-over": ("rot of turn 3", "37", '"rot, stood"'),
    "error-no-delivery": ("No delivery is open", '"Ana delivers"'),
    "error-no-gift": ("Ana has no unanswered gift", '"gives"'),
    "error-no-kahuna": ("no kahuna at Fiji.", '"Ana builds kahuna at Tonga"'),
    "error-no-match": ("Tonga had no red market", '"market red at Tonga"'),
    "error-no-route": ("Di has no route touching Tonga", '"Di explores"'),
    "error-rule-off-kahuna": ("no kahuna", '"kahuna_limit 2"'),
    "error-rule-off-return": ("no return gifts", '"returns true"'),
    "error-same-kind": ("Ben was given a fish", 'Write "shell"'),
    "error-self-gift": ("Ana is both", "Name the player"),
    "error-unknown-island": ('"Tonag"', 'Did you mean "Tonga"?'),
    "error-wrong-price": ("pays 5, but the price is 7", 'after "paying"'),
    "stood-not-held": ("Ana holds no stale large shell", "It stood"),
    "stood-played-on": ("Ana has 37 prestige", '"prestige_end"'),
    "warning-deliveries": ("3 routes", '"builds proa"', "Fiji > Niue", '"explores"', '"rot"'),
    "warning-explores": (
        "explored by Ben",
        "Ana now has it too",
        "2 explorers",
        '"builds explorer"',
    ),
    "warning-late-return": ("Ana had already made another gift", "move this line up"),
    "warning-opening": ("Ben's turn", "seat order", "2 of the opening's 12", '"resume turn 1"'),
    "warning-kahuna-markets-purse-check": (
        *("3 kahuna", '"moves kahuna"', "too few to take 1", '"market red at Fiji"'),
        *("Ben with -1 fish", "missing income", "1 vp where the log gives 0", 'do not "adjust"'),
    ),
}


@pytest.mark.parametrize("case", TOLD)
def test_message(case):
    result = kula_log.replay(kula_log.read(CASES / f"{case}.kula"))
    told = " ".join(problem.message for problem in result.problems)
    assert [part for part in TOLD[case] if part not in told] == []


@pytest.mark.parametrize(
    ("lines", "part"),
    [
        ("Ana delivers to Tonga\nBen gives Cy bought small fish", "delivery is Ana's, not Ben's"),
        ("Ana delivers to Tonga\nAna enhances fish", '"bought large fish"'),
        (
            "Ana has big shell\nAna delivers to Tonga\nAna gives Ben big fish",
            "only a fresh large shell",
        ),
        (
            "Ben has stale big fish\nrot\nAna delivers to Tonga\nAna gives Ben big fish",
            "large fish. If",
        ),
        (
            "Ana has big fish\nAna delivers to Tonga\nAna gives Ben big fish, paying 1 fish",
            '"paying" out',
        ),
        ("Ana has kahuna at Niue\nAna moves kahuna Fiji > Tonga", "only at Niue"),
        ("end\nrot", "already ended"),
        (
            "Ana has stale big fish\nrot\nAna delivers to Tonga\nAna gives Ben big fish",
            "one went back to the supply at the rot of turn 3",
        ),
        (
            "Ana has stale big fish\nrot\nrot\nAna delivers to Tonga\nAna gives Ben big fish",
            "holds no large fish. If",
        ),
        (
            "Ana has big fish\nrot\nAna delivers to Tonga\nAna gives Ben fresh big fish",
            "only a stale large fish. If",
        ),
        (
            "Ana delivers to Tonga\nAna gives Ben bought big shell\nBen returns bought big shell",
            'Write "fish"',
        ),
        (
            "Ana delivers to Tonga\nAna gives Ben bought small fish, paying 5 fish 1 shells",
            "pays 6, but the price is 7",
        ),
        (
            "Ana has big fish\nAna delivers to Tonga\nAna gives Ben big fish, paying 2 shells",
            "pays 2, but the price is 0",
        ),
        ("Ana explores Fiji > Fiji", "both ends are Fiji"),
        ("Ana delivers to Tonga\nBen enhances fish", "delivery is Ana's, not Ben's"),
        ("Ana delivers to Tonga\nAna enhances stale fish", "holds no stale small fish"),
        ("Ana delivers to Tonga\n" * 3, "Ana's delivery 3 of turn 3, and the rules allow 2"),
        (
            "track markets\nmarket red at Fiji\nmarket red at Fiji -3",
            "1 red market, too few to take 3",
        ),
        ("track markets\nAna delivers red Fiji > Tonga", "0 red markets, too few to take 1"),
        (
            "Ana has small shell\nAna delivers to Tonga\nAna gives Ben big fish",
            "Ana holds no large",
        ),
    ],
)
def test_message_fits_the_circumstances(play, lines, part):
    assert part in play(lines).problems[0].message


@pytest.mark.parametrize(
    "line",
    [
        "Bea explores Fiji > Niue",
        "Bea delivers to Tonga",
        "Bea gives Ana bought small fish",
        "Bea enhances fish",
        "Bea builds proa",
        "check Bea 1 vp",
    ],
)
def test_stranger_is_named_with_the_nearest_player(play, line):
    assert play(line).problems[0].message == '"Bea" is not a player. Did you mean "Ben"?'
