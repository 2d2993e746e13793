"""Rule files: their names, what they extend, and what a log carries of them."""

import json

import pytest

import kula_log as k

MAY = """name = "May"
returns = false
[clauses.pair]
about = "every second gift"
on = "gift"
to = "giver"
when = "gifts % 2 == 0"
prestige = 1
[model]
least_bid = 3
"""


def load(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text)
    return k.load_rules(folder / f"{next(iter(files))}.toml")


def test_a_file_extends_another_by_a_path_from_itself(tmp_path):
    june = 'extends = "may.toml"\nname = "June"\nclauses.pair.prestige = 2\nmodel.proa_price = 5'
    rules = load(tmp_path, june=june, may=MAY)
    pair = rules.clauses["pair"]
    assert (rules.name, rules.returns, pair.when, pair.prestige) == (
        "June",
        False,
        "gifts % 2 == 0",
        2,
    )
    (game,) = k.simulate(1, rules=rules, settings={"turn_cap": 1})
    model = game.header.simulation.model
    assert (model["least_bid"], model["proa_price"], game.header.rules) == (3, 5, rules)


def test_a_log_carries_the_rules_without_the_model(tmp_path):
    header = k.Header(players=("Ana", "Ben"), rules=load(tmp_path, may=MAY))
    k.write(k.Game(header), path := tmp_path / "a.jsonl")
    written = json.loads(path.read_text())
    assert (written["format"], "model" in written["rules"]) == (2, False)
    assert written["rules"]["clauses"]["pair"]["when"] == "gifts % 2 == 0"


def test_a_clause_can_be_typed_in_the_notation(tmp_path):
    (game,) = k.parse("""players Ana, Ben
        Rules: returns false, name May
        clause pair: on gift, to giver, when gifts % 2 == 0, prestige 1, about every second gift""")
    assert game.header.rules == load(tmp_path, may=MAY)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("gifts %", "gfts %", r'may.toml:7: .*clause "pair".*Did you mean "gifts"'),
        ('to = "giver"\n', "", r'may.toml:3: .*"to" of the clause "pair".*missing'),
        ("prestige = 1", "prestge = 1", r'may.toml:8: .*Did you mean "prestige"'),
        ('"gifts % 2 == 0"', "gifts % 2 == 0", r"may.toml:7: .*in straight quotes"),
        ("prestige = 1", "prestige = 0.5", r"may.toml:8: .*fraction"),
        ("least_bid = 3", "prestige_end = 9", r"may.toml:10: .*above the first \[table\]"),
        ("clauses.pair", "clause.pair", r"may.toml:4: .*\[clauses.NAME\]"),
        ("[model]", "[clauses.piar]\nvp = 1\n[model]", r'may.toml:9: .*no clause "piar"'),
        ("returns = false", 'extends = "..\\may.toml"', r'may.toml:2: .*Write "/"'),
        ('name = "May"', "{\\rtf1", r"may.toml: .*plain text"),
        ("least_bid", "least_bd", r'may.toml:10: .*Did you mean "least_bid"'),
        ("returns = false", "least_bid = 2", r"may.toml:2: .*under \[model\]"),
        ("returns = false", 'off = ["hold"]', r'may.toml:2: .*Did you mean "held"'),
        ("returns = false", "multipliers = [1, 2]", r"may.toml:2: .*needs 7 numbers"),
        ("returns = false", 'extends = "gone.toml"', r"may.toml:2: .*no rule file"),
        ("returns = false", 'extends = "june.toml"', r"june.toml:1: .*loop: may.toml extends june"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_nearest_word(tmp_path, old, new, said):
    with pytest.raises(k.KulaError, match=said):
        load(tmp_path, may=MAY.replace(old, new), june='extends = "may.toml"')


def test_a_clause_is_read_as_a_word_processor_typed_it(tmp_path):
    typed = "[clauses.x]\r\non = “Gifts”\r\nto = “receiver”\r\nvp = “Value – 1 AND large”\r\n"
    (path := tmp_path / "word.toml").write_bytes(typed.encode("cp1252"))
    meant = k.Clause(on="gift", to="recipient", vp="value - 1 and large")
    assert k.load_rules(path).clauses == {"x": meant}


def test_a_wrong_clause_in_a_log_breaks_it_at_its_header():
    clause = {"on": "rot", "vp": "open(1)"}
    header = {
        "type": "game",
        "format": 2,
        "players": ["A", "B"],
        "rules": {"clauses": {"x": clause}},
    }
    (fault,) = k.parse(json.dumps(header))[0].source.unreadable
    assert (fault.line, 'clause "x"' in fault.message) == (1, True)
