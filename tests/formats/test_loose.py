"""Files as people type and save them give the game that a clean file gives."""

import datetime
import gzip
import json
import unicodedata

import pytest

import kula_log
from engine.problems import UnreadableError
from kula_log.formats.dates import parse_date
from tests.formats.helpers import FIXTURES, faults, read, refused

SAVES = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n\t\n")).encode(),
    "indented": lambda text: text.replace("\n", "\n \u00a0").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
HEADER = "players Ana, Mary Ann, Zoë\nislands Fiji, Bora Bora, Hawai'i\n"
JSON_HEADER = '{"type":"game","format":1,"players":["Ana","Ben"]}\n'


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", ["games.kula", "games.jsonl", "games.json", "games.csv"])
def test_however_it_was_saved(name, save):
    text = (FIXTURES / "v1" / name).read_text(encoding="utf-8-sig")
    assert kula_log.parse(SAVES[save](text), name) == kula_log.parse(text, name)
    assert not faults(text, name)


@pytest.mark.parametrize("name", ["games.kula", "games.jsonl", "games.json", "games.tsv"])
def test_text_without_a_name_shows_its_own_format(name):
    data = (FIXTURES / "v1" / name).read_bytes()
    assert kula_log.parse(gzip.compress(data)) == kula_log.parse(data, name)


@pytest.mark.parametrize(
    ("loose", "clean"),
    [
        ("ANA EXPLORED fiji->BORA\u00a0bora", "Ana explores Fiji > Bora Bora"),
        ("mary  ann explore Fiji → Hawai’i", "Mary Ann explores Fiji > Hawai'i"),
        ("Zoe\u0308 delivered RED Fiji - Bora Bora", "Zoë delivers red Fiji > Bora Bora"),
        ("Ana\tdelivers Fiji to Bora Bora", "Ana delivers Fiji > Bora Bora"),
        ("Ana delivers gray to Fiji: −2 VP", "Ana delivers grey to Fiji: -2 vp"),
        ("Ana gave Zoë a big new shells kula", "Ana gives Zoë bought large shell"),
        ("Ana gives a fish small to Zoë", "Ana gives Zoë small fish"),
        ("Zoë reciprocates an stale fish big", "Zoë returns stale large fish"),
        ("Zoë upgraded a shell kula", "Zoë enhances shell"),
        ("Ana built a Proa: –5 shell  # dear", "Ana builds proa: -5 shells"),
        ("Ana delivers to Fiji (2 VP)", "Ana delivers to Fiji: +2 vp"),
        ("Ana delivers to Fiji, 2vp", "Ana delivers to Fiji: +2 vp"),
        ("Ana gives Zoë a small fish (bought)", "Ana gives Zoë bought small fish"),
        ("Ana gives Zoë large shell, stale, stood", "Ana gives Zoë stale large shell, stood"),
        ("Ana gives her stale small fish to Zoë", "Ana gives Zoë stale small fish"),
        ("Zoë reciprocates with a small fish", "Zoë returns small fish"),
        ("Zoë gives back a small fish", "Zoë returns small fish"),
        ("Game over - out of time", "end out of time"),
        ("Setup\nAna passes", "Ana passes"),
        ("market red at Bora Bora 2", "market red at Bora Bora +2"),
        ("Market Red at fiji −5", "market red at Fiji -5"),
    ],
)
def test_however_it_was_typed(loose, clean):
    assert read(HEADER + loose, "a.kula") == read(HEADER + clean, "a.kula")


def test_a_header_may_have_colons_and_no_commas():
    loose = "**PLAYERS:** Ana Jean-Luc Cy\nRules: Beginner, Prestige_End 39\nDate: 13 March 2026"
    clean = "date 2026-03-13\nplayers Ana, Jean-Luc, Cy\nrules beginner, prestige_end 39"
    assert read(loose, "a.kula") == read(clean, "a.kula")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Ana gvies Zoë small fish", 'Did you mean "gives"?'),
        ("Ana gives Zoë smal fish", 'Did you mean "small"?'),
        ("Ana gives Zoë small large fish", "both"),
        ("Ana gives Zoë small fish: +2 vp", "never written"),
        ("Ana explores Fiji > Tonga Zoë explores Fiji > Niue", "a line of its own"),
        ("adjust Ana 2 vp", "a gain or a loss"),
        ("Ana delivers to Tonga: 2 fish", "a gain or a loss"),
        ("Zoë doesn’t return", "needs no line"),
        ("Ana cashes 2 vp for 2 fish", "adjust Ana -2 vp"),
        ("market red at Tonga 5", "part of the island's name"),
        ("end of turn", '"rot"'),
        ("turn 3", "A rot is probably missing"),
        ("title Too late", "belongs to the header"),
        ("Ana builds proa \u200b explorer", "not understood"),
    ],
)
def test_a_doubtful_line_is_never_guessed(line, words):
    assert refused(f"players Ana, Zoë\nrot\n{line}\nrot", "a.kula", 3, words)


def test_all_unreadable_lines_are_reported_and_the_events_before_them_kept():
    (game,) = kula_log.parse("players Ana, Ben\nrot\nwhat\nrot\nelse\n", "a.kula")
    assert [fault.line for fault in game.source.unreadable] == [3, 5]
    assert game.events == [kula_log.Rot()]


def test_a_game_without_a_header_does_not_spoil_the_next():
    first, second = kula_log.parse("Ana builds proa\n\ntitle Two\nplayers Ana, Ben\nrot", "a.kula")
    assert (first.header.players, first.source.unreadable[0].line) == ((), 1)
    assert second == read("title Two\nplayers Ana, Ben\nrot", "a.kula")


def test_a_colour_cannot_take_over_a_word_of_the_notation():
    game = read('players Ana, Ben\ncolours "to"\nAna delivers to Tonga', "a.kula")
    assert game.events == [kula_log.Deliver("Ana", ("Tonga",))]


def test_json_may_be_pretty_with_keys_in_any_order_and_case():
    text = (FIXTURES / "v1" / "games.jsonl").read_text(encoding="utf-8")
    objects = [json.loads(line) for line in text.splitlines()]
    turned = [{key.upper(): each[key] for key in reversed(each)} for each in objects]
    for loose in (json.dumps(turned, indent=2), "\n".join(map(json.dumps, turned))):
        assert kula_log.parse(loose, "a.json") == kula_log.parse(text, "a.jsonl")


def test_json_may_have_a_point_in_a_whole_number():
    rules = '"rules":{"prestige_end":39.0,"multiplier_steps":[15.0,30.0]}}'
    game = read(JSON_HEADER.replace("}", f",{rules}"), "a.jsonl")
    assert game == read("players Ana, Ben\nrules prestige_end 39, multiplier_steps 15 30", "a.kula")


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"type":"rot","stod":true}', 'Did you mean "stood"?'),
        ('{"type":"gfit"}', 'Did you mean "gift"?'),
        ('{"type":"check","players":"Ana"}', 'Did you mean "player"?'),
        ('{"type":"check","player":"Ana","vp":2.5}', "a whole number"),
        ('{"type":"note","text":"\\ud800"}', "half a character"),
        ("{'type':'rot'}", "not JSON"),
    ],
)
def test_a_doubtful_object_is_refused_at_its_line(line, words, array):
    text = f"{JSON_HEADER}{line}\n"
    assert refused(f"[{text}]" if array else text, "a.json", 2, words)


def test_a_newer_format_says_to_upgrade():
    assert refused(JSON_HEADER.replace(":1", ":4"), "a.jsonl", 1, "Upgrade")
    assert refused("format 4\nplayers Ana, Ben", "a.kula", 1, "Upgrade")


@pytest.mark.parametrize(
    "text",
    [
        *("2026/3/13", "13/03/2026", "3/13/2026", "13.03.26", "13-Mar-26", "20260313"),
        *("Friday, 13th of March 2026", "March 13, 2026", "2026-03-13T00:00:00"),
    ],
)
def test_the_usual_spellings_of_a_date(text):
    assert parse_date(text) == datetime.date(2026, 3, 13)


@pytest.mark.parametrize("text", ["03/04/2026", "26-03-13"])
def test_a_date_that_could_be_two_days_is_refused(text):
    with pytest.raises(UnreadableError, match="could be"):
        parse_date(text)


def test_a_rule_set_from_a_word_processor(tmp_path):
    (tmp_path / "a.toml").write_text("Base = “Beginner”\r\nprestige_end\u00a0= 39.0", "utf-16")
    assert kula_log.load_rules(tmp_path / "a.toml").label == "beginner, prestige_end 39"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nprestige_ned = 39", r'a.toml:2: .*"prestige_end"'),
        ("\nprestige_end 39", "a.toml:2: "),
        ("prestige_end = 39\nPrestige_End = 42", "set twice"),
        ("a" + ".a" * 5000 + " = 1", "nested"),
        ("a = " + "[" * 5000, "nested"),
        ("#" * 300_000, "limit of 256 kB"),
    ],
    ids=range(6),
)
def test_a_bad_rule_set_is_refused(tmp_path, text, words):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(kula_log.KulaError, match=words):
        kula_log.load_rules(tmp_path / "a.toml")


@pytest.mark.parametrize("suffix", ["kula", "jsonl", "csv"])
@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.kula", "players Ana, Ben\nZed has 0 vp", 2),
        ("a.kula", "players Ana, Ben\nZed has 1 vp\nzed has 2 prestige", 2),
        ("a.jsonl", JSON_HEADER.replace("}", ',"position":{"players":{"Zed":{}}}}'), 1),
        ("a.csv", 'type,player,text\nplayers,,"Ana, Ben"\nhas,Zed,0 vp', 3),
        ("a.csv", "Players:,Ana,Ben\nturn,Ana,Ben,Zed\n1,1/1,2/2,0/0", 3),
    ],
)
def test_a_stranger_is_refused_even_with_nothing(tmp_path, name, text, line, suffix):
    game = read(text, name)
    assert [(p.code, p.line) for p in kula_log.replay(game).problems] == [("unknown-player", line)]
    kula_log.write(game, copy := tmp_path / f"b.{suffix}")
    assert kula_log.read(copy) == game


def test_a_player_with_nothing_is_as_at_the_start():
    resumed = "players Ana, Ben\nresume turn 2\n"
    assert read(resumed + "ana has 0 vp", "a.kula") == read(resumed, "a.kula")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("players Ana, Ben\nrot\n[19:42]\nrot", 3),
        ("players Ana, Ben\n[19:42]  # tea", 2),
        ("title Friday\n[19:42]\nplayers Ana, Ben\nrot", 2),
        ("players Ana, Ben\n19:42", 2),
        ("players Ana, Ben\n[25:42] Ana builds proa", 2),
    ],
)
def test_a_misplaced_or_misspelt_time_is_only_a_hint(text, line):
    hints = read(text, "a.kula").source.hints
    assert [(hint.code, hint.line) for hint in hints] == [("doubtful-time", line)]


@pytest.mark.parametrize(
    ("typed", "time"),
    [("12:05 AM", "00:05"), ("13:30 PM", "13:30"), ("13:30 AM", None), ("45:30 PM", None)],
)
def test_a_twelve_hour_clock_makes_no_time_up(typed, time):
    (game,) = kula_log.parse(f'{JSON_HEADER}{{"type":"rot","time":"{typed}"}}', "a.jsonl")
    assert [event.time for event in game.events] == ([time] if time else [])


@pytest.mark.parametrize(
    "rules", ['{"prestige_end":39,"Prestige_End":42}', '{"points":{"held":2},"points.held":3}']
)
def test_a_setting_cannot_have_two_values_in_json(rules):
    assert refused(JSON_HEADER.replace("}", f',"rules":{rules}}}'), "a.jsonl", 1, "set twice")


@pytest.mark.parametrize(
    ("line", "words"),
    [("rules prestige_end 39, prestige-end 42", "set twice"), ("Ana has -1 proas", "0 or more")],
)
def test_a_bad_header_line_is_refused_at_its_line(line, words):
    assert refused(f"players Ana, Ben\n{line}", "a.kula", 2, words)


def test_a_name_in_full_width_letters_is_the_same_name():
    (game,) = kula_log.parse("players Ana, Ben\nadjust Ａｎａ +2 vp")
    assert [player.vp for player in kula_log.replay(game).players] == [2, 0]
