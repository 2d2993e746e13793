import csv
import json
import re
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import astuple

import kula_log as k
from kula_log.reports.sweep import findings, heading, table
from kula_log.simulation.experiment import MEASURES
from kula_log.simulation.sweep import compare, sweep
from kula_log.simulation.tournament import tournament
from kula_log.simulation.variants import make_grid
from kula_log.simulation.worlds import Worlds

QUICK = {"bots": "random", "jobs": 1, "worlds": "usual"}


def test_pure_noise_is_rarely_a_finding_and_a_real_shift_is():
    random, grid = Random(1), make_grid({"prestige_end": [33, 37, 39]}, 4, None, None)

    def real(shift):
        outcomes = [
            [
                {m: random.gauss(5, 1) for m in ("overshoot", "gifts", "lead_changes")}
                | {"turns": random.gauss(9 + extra, 1), "unfinished": 0}
                for _ in range(30)
            ]
            for extra in (0, 0, shift)
        ]
        return {
            (d.after, d.measure) for d in compare(grid, outcomes, 1).differences if d.beyond_noise
        }

    assert sum(bool(real(0)) for _ in range(100)) <= 10
    assert real(3) == {("prestige_end 39", "turns")}


def planted(effect, values=None, worlds=20):
    """Return the effects on turns in a grid whose games differ by `effect(settings, least_bid)`."""
    random, bids = Random(2), Worlds("bids", [{"least_bid": n} for n in range(worlds)])
    grid = make_grid(values or {"returns": [True, False]}, 4, None, None, bids)
    outcomes = [
        [
            {"turns": random.gauss(9 + effect(settings, n % worlds), 1), "unfinished": 0}
            for n in range(1, 201)
        ]
        for settings, _ in grid.variants
    ]
    return compare(grid, outcomes, 1)


def test_a_finding_holds_or_turns_on_a_named_assumption_or_cannot_be_told():
    (held,) = planted(lambda s, bid: 0 if s["returns"] else 1).effects
    assert (held.verdict, held.change.value) == ("holds", pytest.approx(1, abs=0.25))
    assert 12 <= held.real_games <= 26  # 16 for an effect of one deviation
    turning = planted(lambda s, bid: 0 if s["returns"] else 2 if bid < 8 else -2)
    assert (turning.effects[0].verdict, turning.effects[0].turns_on) == ("turns", "least_bid")
    assert re.search(r"turns on least_bid: \+\S+ with 0 to 7 and -", findings(turning)[0])
    assert planted(lambda s, bid: bid).effects[0].verdict == "cannot tell"


def test_a_grid_is_pooled_and_a_reversal_within_it_is_named():
    grid = {"returns": [True, False], "small_price": [5, 7], "kahuna_limit": [2, 1]}
    faint = planted(lambda s, bid: 0.25 * (not s["returns"]), grid)
    assert [each.verdict for each in faint.effects] == ["holds", "cannot tell", "cannot tell"]
    assert [each.baseline for each in faint.effects] == [True, 7, 2]
    crossed = planted(lambda s, bid: (not s["returns"]) * (s["small_price"] - 6), grid)
    assert crossed.effects[0].turns_on == "small_price"


def test_an_interval_includes_the_spread_between_worlds():
    alike, apart = (
        planted(lambda s, bid, k=k: k * bid).variants[0].measures["turns"] for k in (0, 0.2)
    )
    # Twice t, times the error of 200 games and the allowance of 5% of 9 turns.
    assert alike.high - alike.low == pytest.approx(2 * 2.09 * (1 / 200 + 0.45**2) ** 0.5, abs=0.2)
    assert apart.low < 9.3 < 12.5 < apart.high  # the worlds run from 9 to 12.8


def test_a_range_stands_for_its_whole_numbers():
    assert make_grid({"prestige_end": "27..29,42"}, 4, None, None).varied == {
        "prestige_end": [27, 28, 29, 42]
    }


def test_the_return_rate_is_all_returns_over_all_gifts():
    def games(*counts):
        return [{"gifts": gifts, "returns": returns, "unfinished": 0} for gifts, returns in counts]

    grid = make_grid({"prestige_end": [33, 37]}, 4, None, None)
    result = compare(grid, [games((1, 1), (9, 0), (0, 0)), games((1, 0), (9, 3), (0, 0))], 1)
    rates = [variant.measures["return_rate"] for variant in result.variants]
    # The means of each game's rate would fall, from 1/2 to 1/6.
    assert [(rate.value, rate.n) for rate in rates] == [pytest.approx((r, 2)) for r in (0.1, 0.3)]
    (difference,) = result.differences
    assert difference.change.value == pytest.approx(0.2)


def test_a_sweep_and_a_question_give_one_return_rate(tmp_path):
    result = sweep({"returns": [True, False], "prestige_end": 12}, games=8, out=tmp_path, **QUICK)
    allowed, forbidden = (variant.measures["return_rate"] for variant in result.variants)
    with k.temporary_archive(min(tmp_path.iterdir()), jobs=1) as archive:
        (asked,) = k.ask(archive, "returns").sections[0].lines[0].estimates.values()
    assert astuple(allowed) == pytest.approx(astuple(asked))
    assert astuple(forbidden) == (None, None, None, 0)


def test_a_setting_that_cannot_matter_makes_no_difference():
    result = sweep(
        {"base": "beginner", "kahuna_yield": [2, 3], "prestige_end": 9}, games=6, **QUICK
    )
    assert result.variants[0].measures == result.variants[1].measures
    assert result.differences == []
    assert findings(result)[0] == "kahuna_yield made no difference to any measure."
    assert "beginner, prestige_end 9, players 4, bots random" in heading(result)


def test_too_few_games_for_any_finding_are_not_called_noise():
    result = sweep({"prestige_end": [3, 20]}, games=6, **QUICK)
    assert 7 <= len(result.effects) <= 12  # so nine like signs are needed, which is 1 in 256
    assert "It takes 9 games of each to show even a large difference." in findings(result)


def test_unfinished_games_are_counted_and_kept_out_of_the_measures():
    result = sweep({"turn_cap": [1, 50], "prestige_end": 12}, games=5, **QUICK)
    capped, free = result.variants
    assert (capped.unfinished, capped.measures["turns"].n, free.measures["turns"].n) == (5, 0, 5)
    assert any(line.startswith("5 games hit the cap") for line in findings(result))
    assert list(table(result).rows[0][:2]) == ["turns", ""]


def test_players_presets_and_bots_can_be_varied():
    values = {"players": "3,5", "base": "advanced,Beginner", "bots": "random,taker random"}
    result = sweep(values | {"prestige_end": 3}, games=1, jobs=1)
    assert result.varied == {
        "players": [3, 5],
        "base": ["advanced", "beginner"],
        "bots": [("random",), ("taker", "random")],
    }
    assert [variant.measures["seat_5_wins"].n for variant in result.variants] == [0] * 4 + [1] * 4


PAIR = """name = "Autumn"
prestige_end = 20
[clauses.pair]
on = "gift"
to = "giver"
prestige = 1
"""


def test_rule_sets_are_compared_on_the_same_deals_each_with_its_own_model(kula, tmp_path):
    (tmp_path / "a.toml").write_text(PAIR)
    (tmp_path / "b.toml").write_text('extends = "a.toml"\n[model]\nturn_cap = 1\n')
    rules = ("--rules", "advanced, prestige_end 9", "--rules", "a.toml", "--rules", "b.toml")
    options = ("--games", 2, "--bots", "random", "--jobs", 1, "--worlds", "usual", "--json")
    result = json.loads(kula("sweep", *rules, *options).stdout)
    names = ["advanced, prestige_end 9", "Autumn", "Autumn (turn_cap 1)"]
    assert result["varied"] == {"rules": names}
    assert [variant["unfinished"] for variant in result["variants"]] == [0, 0, 2]
    alone = sweep(rules=tmp_path / "a.toml", games=2, **QUICK)
    assert result["variants"][1]["measures"]["gifts"]["value"] == (
        alone.variants[0].measures["gifts"].value
    )
    assert heading(alone).startswith("1 variant of 2 simulated games: Autumn, players 4")

    with pytest.raises(k.KulaError, match='"Autumn" is given twice'):
        sweep(rules=[tmp_path / "a.toml"] * 2)
    with pytest.raises(k.KulaError, match=r'Under the rule set "advanced".*"pair"'):
        sweep({"clauses.pair.vp": [1, 2]}, rules=[tmp_path / "a.toml", "advanced"])


@pytest.mark.parametrize(
    ("name", "typed", "values"),
    [
        (
            "clauses.pair.prestige",
            "0,2,min(gifts, max(1, held))",
            [0, 2, "min(gifts, max(1, held))"],
        ),
        ("clauses.Pair.when", "1,0", [1, 0]),
        ("off", "none,pair,held", [(), ("pair",), ("held",)]),
        ("prestige_end", "27,none", [27, "none"]),
    ],
)
def test_clauses_and_the_end_can_be_varied(tmp_path, name, typed, values):
    (tmp_path / "a.toml").write_text(PAIR)
    grid = make_grid({name: typed}, 4, None, tmp_path / "a.toml")
    assert grid.varied == {name: values}
    assert len({setup.rules for _, (setup,) in grid.variants}) == len(values)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"prestige_end": "37,soon"}, "whole number"),
        ({"prestige_end": "37,,39"}, "empty value"),
        ({"prestige_end": "37,37.0"}, "same value twice"),
        ({"prestige_end": []}, "no values"),
        ({"player": "3,4"}, 'Did you mean "players"'),
        ({"players": "4,5", "opening_passes": "4,13"}, "12 passes by 5 players"),
        ({"deal": range(30), "markets": range(30)}, "900 variants"),
    ],
)
def test_a_bad_grid_is_refused_before_any_game(values, words):
    with pytest.raises(k.KulaError, match=words):
        sweep(values, progress=lambda *_: pytest.fail("a game was played"))


def test_the_command_reports_what_the_kept_games_hold(kula, tmp_path):
    grid = ("--set", "prestige_end=4,16", "--set", "multiplier_steps=10 20,5")
    files = ("--csv", "s.csv", "--chart", "s.svg", "--out", "kept")
    command = ("sweep", *grid, "--games", 20, "--bots", "random", *files)
    result = json.loads(kula(*command, "--json").stdout)

    folders = sorted((tmp_path / "kept").iterdir())
    assert folders[1].name == "2-prestige_end-4-multiplier_steps-5"
    with (tmp_path / "s.csv").open(newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if row["measure"] == "turns"]
    for variant, folder, row in zip(result["variants"], folders, rows, strict=True):
        games = [k.replay(k.read(path)) for path in folder.iterdir()]
        assert {game.state.rules.label for game in games} == {variant["ruleset"]}
        assert list(variant["measures"]) == list(MEASURES)
        turns = pytest.approx(fmean(game.turns for game in games))
        assert (variant["measures"]["turns"]["value"], float(row["value"])) == (turns, turns)
        first_seat = fmean(game.players[0].won / len(game.winners) for game in games)
        assert variant["measures"]["seat_1_wins"]["value"] == pytest.approx(first_seat)
    assert "Last-turn share" in (tmp_path / "s.svg").read_text(encoding="utf-8")

    refused = kula(*command)
    assert (refused.returncode, refused.stdout, "--force" in refused.stderr) == (1, "", True)


def test_the_command_says_what_is_more_than_noise(kula):
    options = ("--games", 20, "--bots", "random", "--jobs", 1)
    said = kula("sweep", "--set", "prestige_end=3,20", *options).stdout
    assert re.search(r"prestige_end moves turns, from \S+ at 3: \+", said)
    assert 'in the 20 worlds of "diary"' in said


def test_a_tournament_seats_everyone_equally(monkeypatch):
    from kula_log.simulation import experiment as parallel_play

    seated, play_game = [], parallel_play.play_game

    def watched(setup, seed, number):
        seated.extend(enumerate(bot.name for bot in setup.bots))
        return play_game(setup, seed, number)

    monkeypatch.setattr(parallel_play, "play_game", watched)
    bots = ["random", "default", "taker", "generous"]
    result = tournament(bots, games=12, players=3, settings={"prestige_end": 2}, jobs=1)
    assert sorted(seated) == sorted([(seat, bot) for seat in range(3) for bot in bots] * 3)
    assert sum(each.wins.value * each.wins.n for each in result.entrants) == pytest.approx(12)


@pytest.mark.parametrize("bots", ["default", "default,taker,random,taker,generous"])
def test_a_tournament_needs_distinct_entrants(bots):
    with pytest.raises(k.KulaError, match=r"(?i)two"):
        tournament(bots)


def test_the_tournament_command_gives_the_order_of_strength(kula):
    said = kula("tournament", "--bots", "random,default", "--games", 24, "--players", 3).stdout
    assert "default is stronger than random." in said


def test_a_tournament_takes_nested_settings_as_a_run_does():
    settings = {"points": {"gift_large": 6}, "turn_cap": 1}
    result = tournament("random,taker", games=1, settings=settings, jobs=1)
    assert result.ruleset == "advanced, points.gift_large 6"


def test_a_few_games_cannot_tell(kula):
    result = sweep({"prestige_end": [2, 12]}, games=3, **QUICK)
    assert findings(result) == [
        "Cannot tell any difference from noise with 3 finished games. Play more."
    ]
    estimates = [each for variant in result.variants for each in variant.measures.values()]
    assert all(each.low is None or each.low < each.high for each in estimates)
    options = ("--games", 2, "--set", "prestige_end=2", "--jobs", 1)
    assert "Cannot tell" in kula("tournament", "--bots", "random,taker", *options).stdout
