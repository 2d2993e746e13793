import pytest

from engine.rule_changes import make_rules
from engine.settings import SettingError, values_of, with_settings
from kula_log import Rules

RELEASED = {
    "small_fish_value": 3, "large_fish_value": 7, "small_shell_value": 5, "large_shell_value": 11,
    "small_price": 7, "large_price": 17, "enhance_price": 11, "kahuna_limit": 2,
    "start_explorers": 2, "start_proas": 2, "opening_passes": 4, "deliveries_per_turn": 2,
    "prestige_end": 37, "returns": True, "enhance_returns": True, "enhanced_is_bought": False,
    "stale_counts_as_held": True, "held_bonus_on_return": False, "eliminate_lowest_prestige": True,
    "multiplier_steps": (10, 20, 30, 40, 50, 60),
}  # fmt: skip


def test_released_presets_never_change():
    assert values_of(Rules()).items() >= RELEASED.items()
    beginner = RELEASED | {"small_price": 5, "kahuna_limit": 0}
    assert values_of(Rules(base="beginner")).items() >= beginner.items()


def test_settings_are_read_from_text_or_values():
    rules = make_rules(
        {"Base": "Beginner", "Prestige-End": " 39", "returns": "No", "points": {"return": 2.0}}
        | {"multiplier_steps": "30 15", "points.held": "0"}
    )
    assert (rules.small_price, rules.prestige_end, rules.returns) == (5, 39, False)
    assert (rules.multiplier_steps, rules.points.return_, rules.points.held) == ((15, 30), 2, 0)
    assert make_rules({"multiplier_steps": "none"}).multiplier_steps == ()


@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("prestige_ned", 39, 'Did you mean "prestige_end"?'),
        ("prestige_end", "0", "a whole number from 1 to 1,000,000"),
        ("prestige_end", "3.5", "a whole number"),
        ("prestige_end", True, "a whole number"),
        ("small_price", "-1", "from 0 to"),
        ("small_price", "9" * 5000, "from 0 to"),
        ("returns", "maybe", "true or false"),
        ("multiplier_steps", "10 x", "separated by spaces"),
        ("base", "advnced", 'Did you mean "advanced"?'),
    ],
)
def test_bad_setting_is_refused_with_the_mend(name, value, told):
    with pytest.raises(SettingError) as refusal:
        make_rules({name: value})
    assert told in str(refusal.value)


def test_label_tells_apart_any_two_rule_sets():
    labels = {"advanced"}
    others = {"name": "May", "off": ["held"], "multipliers": [2] * 7, "multiplier_steps": []}
    for name, value in values_of(Rules()).items():
        other = others[name] if name in others else not value if type(value) is bool else value + 1
        labels.add(with_settings(Rules(), {name: other}).label)
    assert len(labels) == len(values_of(Rules())) + 1
    assert {"advanced, prestige_end 38", "advanced, multiplier_steps none"} < labels
    assert Rules(small_price=5, kahuna_limit=0).label == "beginner"
