"""Worlds, fitting, tuning and the audit. The searches are tried on truths that are planted."""

import json
from random import Random

import pytest

import kula_log as k
from engine.selfplay.resuming import model_of_log, stated_settings
from kula_log.analysis.loops import find_loops
from kula_log.render.terminal import lines
from kula_log.reports.design import audit_document, fit_document, tuning_document
from kula_log.simulation import fitting
from kula_log.simulation.experiment import SEATS, Experiment
from kula_log.simulation.worlds import Worlds, load_worlds, worlds_text

PRICED = """
    players Ana, Ben, Cy
    rules advanced, opening_passes 0
    start 30 fish 20 shells
    Ana explores Fiji > Tonga: -4 fish
    Ben explores Samoa > Tonga: -2 fish -1 shells
    Ana builds proa: -5 fish
    Ben builds proa: -5 shells
    Cy builds proa: -15 fish
    Cy builds explorer
    adjust Ana +3 vp
    adjust Ana -3 vp +6 fish
    rot
    end
"""
SHEET = (
    "turn,Ana prestige,Ana vp,Ben prestige,Ben vp,Cy prestige,Cy vp\n1,1,2,2,3,0,1\n2,9,9,5,8,3,3"
)
REFUND = {"on": "gift", "to": "giver", "when": "large", "shells": 20}


@pytest.fixture
def pretend(monkeypatch):
    """Put a formula in the place of the bots, so that the truth is known."""

    def pretend(measures):
        def measure(self, fixtures):
            return [
                {"unfinished": 0} | measures(setup, Random(f"{self.seed} {number}"))
                for setup, number in fixtures
            ]

        monkeypatch.setattr(Experiment, "measure", measure)

    return pretend


def said(document):
    return " ".join(line for line, _ in lines(document, None))


def test_games_take_the_worlds_in_turn_and_a_setting_holds_in_all():
    worlds = Worlds("two", [{"least_bid": 3, "proa_price": 4}, {"least_bid": 5}])
    settings = {"proa_price": 9, "turn_cap": 1}
    games = k.simulate(3, worlds=worlds, settings=settings, bots="random", jobs=1)
    models = [game.header.simulation.model for game in games]
    assert [(each["least_bid"], each["proa_price"]) for each in models] == [(5, 9), (3, 9), (5, 9)]


def test_the_diarys_worlds_differ_in_their_endings_and_outlast_a_file(tmp_path):
    diary = load_worlds("diary")
    assert (len(diary), len({world.get("spent_colours") for world in diary.members[1:]}) > 2) == (
        20,
        True,
    )
    (file := tmp_path / "copy.toml").write_text(worlds_text(diary, "A copy."))
    assert load_worlds(file).members == diary.members


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("least_bid = 3", r"\[\[world\]\]"),
        ("[[world]]\n[[world]]\nleast_bids = 3", 'world 2.*Did you mean "least_bid"'),
        ("[[world]]\nhabit_returning = 2", "from 0 to 1"),
        ("[[world]\n", "line 1"),
    ],
)
def test_a_faulty_file_of_worlds_is_refused(tmp_path, text, words):
    (file := tmp_path / "club.toml").write_text(text)
    with pytest.raises(k.KulaError, match=words):
        load_worlds(file)


def test_stated_prices_are_read_and_played_on_with(play):
    result = play(PRICED)
    stated = {"start_fish": 30, "start_shells": 20, "least_bid": 3, "proa_price": 5}
    assert stated_settings([result]) == stated | {"cash_in_rate": 2}
    assert model_of_log(result, {"proa_price": 30, "kahuna_price": 9}).proa_price == 5


def length_of(play, turns, more=""):
    return play(
        f"players Ana, Ben, Cy\nrules advanced, opening_passes 0{more}\n" + "rot\n" * turns + "end"
    )


def by_prices(setup, random):
    return {"turns": setup.model.proa_price / 3 + setup.rules.small_price - 7 + random.gauss(0, 1)}


def test_more_games_narrow_a_fit_across_rule_sets(play, pretend):
    pretend(by_prices)
    logs = [length_of(play, 4), length_of(play, 7, ", small_price 10")]  # both say a proa costs 12
    prices = [
        [world["proa_price"] for world in k.fit(games).worlds.members]
        for games in (logs[:1], logs * 10)
    ]
    assert all(abs(price - 12) <= 3 for price in prices[1])
    assert max(prices[0]) - min(prices[0]) > 1.5 * (max(prices[1]) - min(prices[1]))


def test_a_fit_names_the_measure_that_no_world_reaches(play, pretend):
    pretend(by_prices)
    fitted = k.fit([length_of(play, 30)] * 3)
    (check,) = fitted.checks
    assert "the first gift or return rate, so that much is still our" in said(fit_document(fitted))
    assert (check.measure, check.observed, check.agrees) == ("turns", 30, False)


def test_a_stated_winner_moves_the_brackets(play, pretend):
    pretend(by_prices)
    # With steps of 10, Ana's 25 VP count double. The nearest step at which Ben's 30 win is 11.
    totals = "adjust Ana +10 prestige +25 vp, Ben +8 prestige +30 vp\nrot\nwinner Ben"
    assert k.fit([play(totals)]).read["multiplier_steps"][:2] == (11, 22)


def test_the_command_fits_real_games_and_checks_them_again(kula, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "WAVES", ((6, 1), (3, 2)))
    monkeypatch.setattr(fitting, "CHECKING_GAMES", 6)
    (tmp_path / "a.kula").write_text(PRICED.replace("advanced", "advanced, prestige_end 5"))
    (tmp_path / "b.csv").write_text(SHEET)
    (tmp_path / "c.kula").write_text("players Ana, Ben\nend")
    logs = "a.kula", "b.csv", "c.kula", "--set", "turn_cap=12"
    one, two = (kula("fit", *logs, "-o", f"{n}.toml", "--json", "-j", n) for n in (1, 2))
    found = json.loads(one.stdout)
    assert one.stdout == two.stdout
    assert (found["games"], found["worlds"], found["read"]["proa_price"]) == (2, 3, 5)
    assert found["left_out"] == ["c.kula has 2 players."]
    assert {each["measure"]: each["observed"] for each in found["checks"]}["turns"] == 1.5
    checked = kula("fit", *logs, "--worlds", "1.toml", "--html", "fit.html", "-j", 1)
    assert '2 games against the 3 worlds of "1"' in checked.stdout
    assert "Dots are your games" in (tmp_path / "fit.html").read_text("utf-8")
    assert "There is no game to fit. c.kula has 2 players." in kula("fit", "c.kula").stderr


VARY = {"prestige_end": "20..45", "returns": "true,false", "small_price": "4..12"}


def by_rules(setup, random):
    rules = setup.rules
    return {
        "turns": rules.prestige_end / 4 + random.gauss(0, 1),
        "last_turn_share": 0.1
        + 0.2 * rules.returns
        + rules.prestige_end / 200
        + random.gauss(0, 0.05),
        "margin": random.random(),
    }


def test_tuning_finds_the_one_corner_and_leaves_an_idle_setting_alone(pretend):
    pretend(by_rules)
    goals = {"turns": "5.9..", "last_turn_share": "..24%"}  # no returns, and an end from 24 to 28
    first, second = (k.tune(VARY, goals, seed=seed) for seed in (1, 2))
    for found in first, second:
        assert (found.met, found.candidates[0].changed) == (True, ["prestige_end", "returns"])
        assert (24 <= found.rules.prestige_end <= 28, found.rules.returns) == (True, False)
    assert "No goal was seen to depend on small_price." in said(tuning_document(first))


def test_a_goal_that_is_only_just_met_is_doubted(pretend):
    pretend(by_rules)  # as the rules are, a game lasts 37 / 4 turns
    narrow, wide = (k.tune(VARY, {"turns": goal}) for goal in ("9..9.5", "5..14"))
    assert (narrow.met, wide.met) == (True, True)
    assert "Your table may miss on turns (8." in said(tuning_document(narrow))
    assert "may miss" not in said(tuning_document(wide))


def test_tuning_says_what_cannot_be_had_and_changes_nothing_in_vain(pretend):
    pretend(by_rules)
    vain = k.tune(VARY, {"turns": "14..16", "margin": "0.4..0.6"})
    assert (vain.met, vain.rules.prestige_end >= 44) == (False, True)
    assert vain.candidates[0].misses == {"turns": pytest.approx(45 / 4 - 14, abs=0.4)}
    assert "No setting that you varied was seen to move margin." in said(tuning_document(vain))
    assert k.tune(VARY, {"turns": "8..12"}).candidates[0].changed == []


def test_the_command_tunes_a_clauses_number_and_writes_the_rules(kula, tmp_path):
    (tmp_path / "a.toml").write_text('[clauses.tide]\non = "rot"\nprestige = 15')
    options = "--vary", "clauses.tide.prestige=15,40", "--goal", "turns=..1", "--games", 2, "-j", 1
    found = json.loads(kula("tune", "--rules", "a.toml", *options, "-o", "b.toml", "--json").stdout)
    assert (found["met"], found["candidates"][0]["measures"]["turns"]["value"]) == (True, 1)
    assert k.load_rules(tmp_path / "b.toml").clauses["tide"].prestige == 40


@pytest.mark.parametrize(
    ("vary", "goals", "words"),
    [
        (VARY, {"turn": "8..12"}, 'Did you mean "turns"'),
        (VARY, {"turns": "10"}, "a goal is a range"),
        (VARY, {"last_turn_share": "..25"}, "is a share"),
        ({"prestige_end": "45..20"}, {"turns": "8.."}, "a range rises"),
        ({"players": "3..5"}, {"turns": "8.."}, "cannot be varied"),
    ],
)
def test_a_bad_search_is_refused_before_any_game(vary, goals, words):
    with pytest.raises(k.KulaError, match=words):
        k.tune(vary, goals, progress=lambda *_: pytest.fail("a game was played"))


def test_an_audit_tells_dead_needed_harmful_and_optional_apart(pretend):
    def by_option(setup, random):
        odds = {"return": 0.2, "kahuna": 2}
        weights = [odds.get(getattr(bot, "option", None), 1) for bot in setup.bots]
        (winner,) = random.choices(SEATS[:4], weights)
        uses = dict.fromkeys(("uses_return", "uses_kahuna", "uses_proa"), 3)
        return {seat: seat == winner for seat in SEATS[:4]} | uses | {"turns": 9, "uses_enhance": 0}

    pretend(by_option)
    found = k.audit()
    verdicts = {each.option: each.verdict for each in found.options}
    assert [verdicts[name] for name in ("enhance", "return", "kahuna", "proa")] == [
        *("dead", "needed", "harmful", "optional")
    ]
    told = said(audit_document(found, k.Rules(), [("--rules", "advanced")]))
    assert "--vary enhance_price=0..11 --goal uses_enhance=2.." in told


def test_an_audit_advises_a_search_under_the_same_settings(kula):
    settings = "--set", "prestige_end=3", "--set", "Enhance_Price=90"
    told = kula("audit", "--games", 1, "-j", 1, "--players", 3, *settings).stdout
    assert "--set prestige_end=3 --players 3 --vary enhance_price=0..90 " in told


def test_an_audit_seeks_loops_at_the_cash_in_rate_that_was_set(pretend):
    pretend(lambda setup, random: {"turns": 9})
    assert not k.audit(games=1).loops
    assert k.audit(games=1, settings={"cash_in_rate": 20}).loops  # a gift's VP repays its price


def test_a_restricted_seat_never_takes_its_option():
    from engine.selfplay.bots.restricted import RestrictedBot

    bots = [RestrictedBot("return"), RestrictedBot("fish"), RestrictedBot("proa")]
    (game,) = k.simulate(1, players=3, bots=bots, jobs=1)
    first, second, third = game.header.players
    gifts = k.replay(game).gifts
    assert {gift.answers for gift in gifts if gift.giver == first} == {None}
    assert {gift.item.kind for gift in gifts if gift.giver == second} == {"shell"}
    assert not [
        e for e in game.events if e.type == "build" and (e.player, e.piece) == (third, "proa")
    ]


def test_a_refund_above_the_price_is_a_loop_that_every_command_tells_of(kula, tmp_path):
    assert find_loops(k.Rules()) == find_loops(k.Rules(base="beginner")) == []
    assert find_loops(k.Rules(clauses={"refund": REFUND | {"shells": 16}})) == []
    loop = find_loops(rules := k.Rules(clauses={"refund": REFUND}))[0]
    assert loop.lines == ["Ana delivers to Tonga", "Ana gives Ben bought large fish"]
    assert loop.gains == {"prestige": 3, "vp": 3, "resources": 3}

    (tmp_path / "a.toml").write_text(
        '[clauses.refund]\non="gift"\nto="giver"\nwhen="large"\nshells=20'
    )
    assert "These rules have a loop" in kula("rules", "a.toml").stdout
    few = "--rules", "a.toml", "--games", 1, "-j", 1, "--set", "prestige_end=3"
    assert "has a loop" in kula("sweep", *few).stdout
    assert json.loads(kula("audit", *few, "--json").stdout)["loops"][0]["gains"] == loop.gains
    events = [k.Explore("Ben", ("Fiji", "Tonga")), k.Deliver("Ana", ("Tonga",))]
    events += k.Gift("Ana", "Ben", "fish", "large", "bought"), k.End()
    with k.temporary_archive(
        [k.Game(k.Header(players=("Ana", "Ben"), rules=rules), events)]
    ) as games:
        (cost,) = k.ask(games, "prestige-cost").sections[0].lines[0].estimates.values()
    assert cost.value == (17 - 20) / 3


def test_a_loop_may_take_two_kinds_of_move():
    # Selling a shell costs 3 prestige, of which its gift earned 2. A fish's gift makes up the rest.
    sale = {"on": "discard", "when": "shell and not large", "prestige": -3, "shells": 12}
    (loop,) = find_loops(k.Rules(kahuna_limit=0, returns=False, clauses={"sale": sale}))
    assert any("discards" in line for line in loop.lines)
    assert min(loop.gains.values()) > 0
