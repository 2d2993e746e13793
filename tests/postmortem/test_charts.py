from xml.etree import ElementTree

import pytest

from kula_log.render.charts.race import race_chart
from kula_log.render.charts.sankey import Node, sankey_chart
from kula_log.render.charts.style import label, name_labels, to_svg
from kula_log.render.colours import SEAT_COLOURS
from kula_log.reports.postmortem.details import clause_lines, items, resources

GIFTS = """
    Ana delivers to Tonga: +2 vp
    Ana gives Ben bought large shell
    rot
    Ben delivers to Tonga
    Ben gives Cy large shell
"""


def texts(spec):
    drawing = ElementTree.fromstring(to_svg(spec))
    return [" ".join(text.itertext()) for text in drawing.iterfind(".//{*}text")]


def test_the_race_has_a_point_for_each_event_that_moves_it(play):
    points = race_chart(play(GIFTS), "vp")["datasets"]["race"]
    moves = [(p["player"], p["seq"], p["value"]) for p in points if p["moved"]]
    assert moves == [("Ana", 1, 2), ("Ben", 2, 5), ("Cy", 5, 5)]
    assert all(abs(point["at"] - point["turn"]) <= 0.5 for point in points if point["moved"])


def test_axes_lines_and_clauses_are_named_in_words(play):
    result = play(GIFTS)
    assert {"Turn", "Prestige", "Ana 3", "Ben 2", "The track ends at 37"} <= set(
        texts(race_chart(result, "prestige"))
    )
    assert [words for words, _ in clause_lines(result, "vp")] == [
        "half the gift's value",
        "delivering",
    ]


def rows_of(blocks):
    *_, columns = blocks
    return [row for bars in columns.blocks for row in bars.rows]


def test_a_loss_is_a_hollow_bar_as_long_as_its_share_of_the_largest_amount(play):
    result = play("Ana delivers to Tonga: +8 fish for nets, Ben -2 fish for toll")
    (_, nets), (_, toll), (_, totals) = rows_of(resources(result))
    assert [(bar.text, bar.length, bar.look) for bar in (*nets[0], *toll[1])] == [
        ("8", 1, "solid"),
        ("-2", 0.25, "hollow"),
    ]
    assert [bar.text for (bar,) in totals] == ["8", "-2", "0", "0"]


def test_an_item_has_a_bar_for_each_holder_while_fresh_and_while_stale(play):
    lines = GIFTS.replace("large", "small", 1).replace("Ben gives", "Ben enhances shell\nBen gives")
    ((name, cells),) = rows_of(items(play(f"{lines}rot")))
    assert name == "3 · small shell"
    assert [[(bar.text, bar.seq) for bar in cell] for cell in cells] == [
        [("Ana", 2), ("Ben", 2)],
        [("↑Ben", 5), ("×Cy", 6)],
    ]


def test_a_player_keeps_the_colour_of_their_seat_when_others_have_nothing():
    flows = {(Node("giving a gift"), Node("Cy", 2)): 3}
    svg = to_svg(sankey_chart(flows, "prestige", headings=("Source", "Player")))
    assert [colour for colour in SEAT_COLOURS if colour in svg] == [SEAT_COLOURS[2]]


def test_ribbons_are_as_thick_as_their_amounts_and_fill_their_node():
    ana, ben, cy = Node("Ana", 0), Node("Ben", 1), Node("Cy", 2)
    spec = sankey_chart({(ana, cy): 1, (ana, ben): 3}, "vp", headings=("A", "B"))
    to_ben, to_cy = (row for row in spec["datasets"]["ribbons"] if row["x"] == 0)
    (node,) = spec["datasets"]["nodes0"]
    assert to_ben["y2"] - to_ben["y"] == pytest.approx(3 * (to_cy["y2"] - to_cy["y"]))
    assert (to_ben["y"], to_ben["y2"], to_cy["y2"]) == (node["y"], to_cy["y"], node["y2"])


def test_a_long_log_with_many_labels_is_thinned_but_keeps_its_totals(play):
    result = play("\n".join(f"adjust Ana +1 vp for reason {n}" for n in range(4000)))
    points = race_chart(result, "vp")["datasets"]["race"]
    assert len(points) < 2000
    assert max(point["value"] for point in points) == 4000
    lines = clause_lines(result, "vp")
    assert len(lines) < 20
    assert sum(amounts["Ana"] for _, amounts in lines) == 4000


def test_players_with_long_names_are_told_apart():
    names = [
        "Christopher A",
        "Christopher B",
        "Christopher Ann Smithson",
        "Christopher Bo Smithson",
    ]
    assert list(name_labels(names).values()) == [*names[:2], "Christo…it (3)", "Christo…it (4)"]


def test_labels_are_cut_to_fit_and_spell_out_control_codes():
    assert label("Mary Ann", 8) == "Mary Ann"
    assert label("Kamehameha", 8) == "Kameham…"
    assert label("one two three four", 8, lines=2) == "one two\nthree…"
    assert label("a\x1b\nb") == r"a\x1b\nb"
