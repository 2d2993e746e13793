"""A game reads the same whatever was read before it, though decoded lines are remembered."""

import json
import pickle

import pytest
from hypothesis import given, strategies as st

import kula_log
from kula_log.formats import phrasebook
from kula_log.formats.json import lines as json_lines

PLAYER = st.sampled_from(["Ana", "Ana", "ana", "Ben", " Ben"])
ISLAND = st.sampled_from(["Fiji", "Fiji", "FIJI", "Va'u", "Va’u", "Tonga"])
COLOUR = st.sampled_from(["red", "Red", "grey", "gray", "taro", "Taro"])


def fields(kind, optional=None, **required):
    return st.fixed_dictionaries({"type": st.just(kind), **required}, optional=optional)


PLACE = st.just([0, 0])
HEADERS = fields(
    "game",
    format=st.just(1),
    players=st.sampled_from([["Ana", "Ben"], ["Ana", "Ben "]]),
    optional={
        "board": st.fixed_dictionaries({"islands": st.dictionaries(ISLAND, PLACE, max_size=2)}),
        "position": st.builds(lambda name: {"players": {name: {"vp": 1}}}, PLAYER),
    },
)
CHANGES = st.lists(st.fixed_dictionaries({"player": PLAYER, "vp": st.just(1)}), max_size=1)
EVENTS = st.one_of(
    fields("market", colour=COLOUR, at=ISLAND),
    fields("deliver", player=PLAYER, path=st.lists(ISLAND, min_size=1, max_size=2)),
    fields("build", player=PLAYER, piece=st.just("kahuna"), at=ISLAND, changes=CHANGES),
)
LOGS = st.builds(
    lambda header, events: "".join(f"{json.dumps(line)}\n" for line in (header, *events)),
    HEADERS,
    st.lists(EVENTS, max_size=3),
)


@given(st.lists(LOGS, min_size=2, max_size=8))
def test_earlier_games_have_no_say_in_a_games_spelling(logs):
    phrasebook.forget()
    # A blank line sends a game the slow way, which remembers nothing.
    expected = [kula_log.parse(f"{log}\n")[0] for log in logs]
    assert kula_log.parse("".join(logs + logs)) == expected + expected


def test_a_short_line_is_decoded_once_until_the_phrasebook_is_full():
    def first_event(*notes):
        lines = ['{"type":"game","format":1,"players":["Ana","Ben"]}']
        lines += [f'{{"type":"note","text":"{note}"}}' for note in notes]
        return kula_log.parse("\n".join(lines))[0].events[0]

    phrasebook.forget()
    first = first_event("hello")
    assert first_event("hello") is first
    first_event(*range(30_000))
    assert first_event("hello") is not first


@pytest.mark.parametrize("spaces", ["", " "])
def test_a_header_with_a_misspelt_type_still_begins_its_own_game(spaces):
    header = '{"type":%s"%s","format":1,"players":["Ana","Ben"]}\n{"type":"rot"}\n'
    games = kula_log.parse(header % (spaces, "game") + header % (spaces, "gmae"))
    assert [kula_log.replay(game).status for game in games] == ["unfinished", "broken"]


def test_a_game_from_another_process_is_written_as_it_was():
    game = kula_log.parse("players Ana, Ben\nAna gives Ben small fish")[0]
    assert json_lines.dump(pickle.loads(pickle.dumps(game))) == json_lines.dump(game)
