"""Shorthand expands to full notation, and never guesses."""

from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st

import kula_log as k
from kula_log.recording.live_game import LiveGame
from kula_log.recording.shorthand import expand
from kula_log.recording.terminal_input import completions
from tests.strategies import played_games

POSITION = """players Ana, Ben, Cy, Di, Mary Ann
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Tonga
Di has route Tokelau > Rapa Iti
Di has route Hawai'i > Bora Bora
Ana has kahuna at Fiji
Ana has small fish
Ben has stale small shell
"""
DELIVERED = "Ana delivers blue Fiji > Tonga\n"
GIVEN = DELIVERED + "Ana gives Ben small fish\n"


def table_after(lines, header=POSITION):
    return LiveGame(k.parse(header + lines, "test.kula")[0])


def expanded(line, after="", header=POSITION):
    table = table_after(after, header)
    return "; ".join(map(table.wording, expand(line, table)))


@pytest.mark.parametrize(
    ("after", "typed", "line"),
    [
        ("", "a d r f ton 2v b 3s", "Ana delivers red Fiji > Tonga: +2 vp, Ben +3 shells"),
        ("", "d d ton", "Di delivers to Tonga"),
        ("", "a d ra tok", "Ana delivers Rapa Iti > Tokelau"),
        ("", "a d r to tonga: c +1f for tax", "Ana delivers red to Tonga: Cy +1 fish for tax"),
        ("", "Ana delivers red to ton", "Ana delivers red to Tonga"),
        ("", "Ana delivers red to Tonga 2v", "Ana delivers red to Tonga: +2 vp"),
        ("", "Ana delivers r to Tonga", "Ana delivers red to Tonga"),
        ("", "mary ann d y hawaii bora bora", "Mary Ann delivers yellow Hawai'i > Bora Bora"),
        ("", "m e f tuvalu -2f", "Mary Ann explores Fiji > Tuvalu: -2 fish"),
        ("", "b e f > nuku hiva", "Ben explores Fiji > Nuku Hiva"),
        ("", 'b e f "Rapa"', "Ben explores Fiji > Rapa"),
        ("", "Ben explores Fiji > Rapa", "Ben explores Fiji > Rapa"),
        ("", "b b p -5 fish", "Ben builds proa: -5 fish"),
        ("", "b b k ton", "Ben builds kahuna at Tonga"),
        ("", "a m f s", "Ana moves kahuna Fiji > Samoa"),
        ("", "m r f -5", "market red at Fiji -5"),
        ("", "c c 12p 9v", "check Cy 12 prestige 9 vp"),
        ("", "ad a -2v +4f for cash-in", "adjust Ana -2 vp +4 fish for cash-in"),
        ("", 'ad a +2v for "3s", b +1f', "adjust Ana +2 vp for 3s, Ben +1 fish"),
        ("", "rot a -3f, c -1f, stood", "rot, stood: Ana -3 fish, Cy -1 fish"),
        (DELIVERED, "c d b n ton", "Cy delivers blue Niue > Tonga"),
        (DELIVERED, "g b bls", "Ana gives Ben bought large shell"),
        (DELIVERED, "a gives b small fish", "Ana gives Ben small fish"),
        (
            DELIVERED,
            "g c bo la fi 10f 7s",
            "Ana gives Cy bought large fish, paying 10 fish 7 shells",
        ),
        (
            DELIVERED,
            "a g b bought small fish, paid 7 fish",
            "Ana gives Ben bought small fish, paying 7 fish",
        ),
        ("", "a h 21p 30v", "Ana has 21 prestige 30 vp"),
        ("", "b p", "Ben passes"),
        ("", "a d ton ?v", "Ana delivers to Tonga: +? vp"),
        ("", "a dis sf 2v", "Ana discards small fish: +2 vp"),
        (DELIVERED, "g d sf stood", "Ana gives Di small fish, stood"),
        (DELIVERED, "g b ef", "Ana enhances fish; Ana gives Ben large fish"),
        (DELIVERED, "en f", "Ana enhances fish"),
        (GIVEN, "r sss", "Ben returns stale small shell"),
        (GIVEN, "r ses", "Ben enhances stale shell; Ben returns large shell"),
        (GIVEN, "en s", "Ben enhances shell"),
        (GIVEN, "g bsf", "Ana gives Cy bought small fish"),
        (GIVEN + "Ana gives Cy bought small fish\n", "r bss", "Cy returns bought small shell"),
    ],
)
def test_shorthand(after, typed, line):
    assert expanded(typed, after) == line


@pytest.mark.parametrize(
    ("after", "typed", "cause"),
    [
        ("", "a d r f t", '"t" could be Tonga or Tokelau'),
        ("", "a d r to f", '"to" could be the word itself, Tonga or Tokelau'),
        ("", "a d b f ton", '"b" could be blue, brown or black'),
        ("", "a d r f tuvalu", "If it is new, put it in quotes"),
        ("", "a e f q", '"q" begins no island'),
        ("", "e f s", "Say who does this"),
        ("", "a b p 5f", "a gain or a loss"),
        ("", "ad a +2v for bid +3 prestige", "a change, or part of the label"),
        ("", "a d r f ton 2v for tax b 3s", "a change, or part of the label"),
        ("", "r", "No gift is waiting"),
        ("", "ro", "not an event"),
        (DELIVERED, "g bsf", r"Say who gets the gift \(Ben or Cy\)"),
        (DELIVERED, "Ana gives Ben small fish: +2 vp", "computed, never written"),
        (DELIVERED, "g b fish", "no size"),
        (DELIVERED, "g b s fish", "not an item's word"),
    ],
)
def test_what_is_not_certain_is_refused(after, typed, cause):
    with pytest.raises(k.KulaError, match=cause):
        expanded(typed, after)


def test_the_opening_says_whose_turn_it_is():
    opening = "Ana explores Fiji > Tonga\nBen explores Niue > Tonga\n"
    assert expanded("e f n", opening, "players Ana, Ben\n") == "Ben explores Fiji > Niue"


def test_a_letter_that_is_both_a_player_and_a_verb_is_refused_if_both_would_do():
    header = "players Eve, Ben\nislands Ducie, Tonga\n"
    with pytest.raises(k.KulaError, match=r"Eve explores Ducie > Tonga.*Eve delivers to Tonga"):
        expanded("e d t", header=header)


def test_a_whole_name_wins_over_a_longer_one():
    header = "players Ana, Anabel\nislands Tonga, Tongareva\n"
    assert expanded("ana e tonga tongar", header=header) == "Ana explores Tonga > Tongareva"
    with pytest.raises(k.KulaError, match="Ana or Anabel"):
        expanded("an e tonga tongar", header=header)


@settings(max_examples=10)
@given(played_games())
def test_full_notation_always_works(game):
    table = LiveGame(k.Game(game.header))
    for event in game.events:
        assert expand(table.notation(event), table) == (event,)
        table.play(event, line=1)


WORDS = 'a b c d e g r m en ad rot f s t to at k p > : , # " "x" bls ef sf 2v -1f +3 9 for stood é'


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(" ".join))
def test_any_line_is_refused_or_becomes_notation_that_means_the_same(line):
    table = table_after(GIVEN)
    completions(line, "", table)
    events = ()
    with suppress(k.KulaError):
        events = expand(line, table)
    assert tuple(expand(table.notation(event), table)[0] for event in events) == events


@pytest.mark.parametrize(
    ("after", "typed", "offered"),
    [
        ("", "Ma", ["Mary Ann", "market"]),
        ("", "Mary Ann de", ["delivers"]),
        ("", "a e f to", ["Tokelau", "Tonga"]),
        ("", "Ana delivers red Tonga > ", ["Fiji", "Niue", "Samoa"]),
        (DELIVERED, "Ana gives ", ["Ben", "Cy"]),
        (DELIVERED, "g b f", ["fresh small fish"]),
        (DELIVERED, "g d ", []),
        (GIVEN, "r bought l", ["large shell"]),
        (GIVEN, "Be", ["Ben returns", "Ben"]),
        (
            GIVEN,
            "r ",
            [
                "stale small shell",
                "enhanced stale shell",
                "bought small shell",
                "bought large shell",
            ],
        ),
    ],
)
def test_completion_offers_names_islands_and_legal_moves(after, typed, offered):
    before, _, word = typed.rpartition(" ")
    assert completions(before, word, table_after(after)) == offered
