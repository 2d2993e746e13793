"""The map, the track and the board's frames, without a browser."""

from itertools import combinations, pairwise
from math import dist
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import kula_log
from kula_log.render.board.frames import Commentary, board_frames
from kula_log.render.board.map import MapDrawing
from kula_log.render.board.map_layout import SPACING, places
from kula_log.render.board.pieces import PrestigeTrack
from kula_log.render.colours import SEAT_COLOURS
from tests.dashboard.odd_logs import jsonl, markup_game
from tests.strategies import played_games

NAMES = [f"Isle{number}" for number in range(24)]
ROUTES = {
    "chain": list(pairwise(NAMES)),
    "star": [(NAMES[0], name) for name in NAMES[1:]],
    "pairs": list(zip(NAMES[::2], NAMES[1::2], strict=True)),
    "all to all": list(combinations(NAMES[:7], 2)),
    "very many": list(pairwise(f"Isle{number}" for number in range(200))),
}


def replayed(text):
    return kula_log.replay(kula_log.parse(text)[0])


def map_svg(result, seq=None):
    chart, state = MapDrawing(result), (result if seq is None else result.at(seq)).state
    return chart.frame("".join("".join(layer) for layer in chart.layers(state).values()))


def titles(svg, kind):
    return [
        shape[0].text for shape in ElementTree.fromstring(svg).iterfind(f".//*[@class='{kind}']")
    ]


@pytest.mark.parametrize("routes", ROUTES.values(), ids=ROUTES)
def test_islands_keep_apart_whatever_the_order_of_the_log(play, routes):
    lines = [f"Ana explores {a} > {b}" for a, b in routes]
    placed = places(play("\n".join(["players Ana, Ben", *lines])))
    assert set(placed) == {name for route in routes for name in route}
    assert min(dist(*pair) for pair in combinations(placed.values(), 2)) > 0.7 * SPACING
    assert places(play("\n".join(["players Ana, Ben", *reversed(lines)]))) == placed


def test_a_board_keeps_its_shape_and_makes_room_for_other_islands():
    board = {"islands": {"Fiji": [10, 10], "Tonga": [14, 10], "Niue": [14, 12]}}
    explore = {"type": "explore", "player": "Ana", "route": ["Fiji", "Samoa"]}
    placed = places(replayed(jsonl({"players": ["Ana", "Ben"], "board": board}, explore)))
    across, down = dist(placed["Fiji"], placed["Tonga"]), dist(placed["Tonga"], placed["Niue"])
    assert across == pytest.approx(2 * down, abs=2)
    assert placed["Samoa"][1] >= placed["Niue"][1] + SPACING


def test_the_map_shows_the_table_after_an_event(play):
    result = play("""
        players Ana, Ben
        track markets
        market red at Fiji
        market red at Tonga
        Ana explores Fiji > Tonga
        Ben builds kahuna at Tonga
        Ana delivers red Fiji > Tonga
        rot
    """)
    assert titles(map_svg(result, 2), "market") == ["1 red market", "1 red market"]
    assert titles(map_svg(result, 2), "route") == []
    delivered = map_svg(result, 5)
    assert titles(delivered, "market") == ["2 red markets"]
    assert titles(delivered, "route") == ["Ana: Fiji – Tonga"]
    assert titles(delivered, "kahuna") == ["Kahuna of Ben at Tonga"]
    assert titles(delivered, "glow") == ["Fiji > Tonga"]
    assert f'stroke="{SEAT_COLOURS[0]}"' in delivered
    assert titles(map_svg(result), "glow") == []


def test_names_stay_text_on_the_map():
    assert "</svg><script>x()</script>" in titles(map_svg(replayed(markup_game())), "land")


def test_the_track_has_the_rules_brackets_and_end(play):
    result = play("players Ana, Ben\nrules advanced, prestige_end 42, multiplier_steps 15 30")
    drawn = ElementTree.fromstring(PrestigeTrack(result).frame(""))
    words = [text.text for text in drawn.iter("text")]
    assert [word for word in words if "×" in word] == ["VP ×1", "VP ×2", "VP ×3"]
    assert "End 42" in words


@settings(max_examples=10)
@given(played_games())
def test_every_event_has_one_card_for_each_player_with_their_totals(game):
    result = kula_log.replay(game)
    pieces = board_frames(result, Commentary()).pieces
    for seq in range(len(result.events) + 1):
        for seat, player in enumerate(result.at(seq).players):
            (card,) = [card for first, last, card in pieces[f"seat-{seat}"] if first <= seq <= last]
            assert f'prestige"><b>{player.prestige:,}<' in card
            assert f'vp"><b>{player.vp:,}<' in card
            assert card.count('class="kula"') == min(len(player.kula), 12)


@settings(max_examples=10)
@given(played_games())
def test_the_flows_add_up_to_everyones_totals(game):
    result = kula_log.replay(game)
    flows = board_frames(result, Commentary()).flows
    for seat, player in enumerate(result.players):
        own = [points for points in flows.points if points.seat == seat]
        for track in ("prestige", "vp"):
            assert sum(each.amount for each in own if each.track == track) == getattr(player, track)
        from_players = [each for each in own if each.track == "vp" and each.source < flows.seats]
        received = [gift.vp for gift in flows.gifts if gift.recipient == seat]
        assert sum(received) == sum(each.amount for each in from_players)


def test_a_gap_and_its_hints_stand_at_their_events(play):
    result = play("""
        players Ana, Ben
        Ana explores Fiji > Tonga
        resume turn 6
        Ana delivers Fiji > Tonga
        Ana gives Ben small fish
    """)
    drawn = board_frames(result, Commentary())
    assert 'class="line gap" data-seq="2"' in drawn.parts["log"]
    assert drawn.turns[-1][1] == "Turn 6"
    assert 4 in drawn.stops["hint"]  # Ana is not known to hold a fish, nor Ben to have a route
    assert 'class="problem hint"' in drawn.parts["log"].partition('data-seq="4"')[2]


def test_an_island_that_only_a_restatement_names_is_on_the_map():
    result = replayed("players Ana, Ben\ngap\nAna has route Fiji > Tonga, kahuna at Niue")
    assert set(places(result)) == {"Fiji", "Tonga", "Niue"}
    assert "Kahuna of Ana at Niue" in str(board_frames(result, Commentary()).pieces["pieces"])
