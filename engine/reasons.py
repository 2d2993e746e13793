"""The reasons that a ledger row can give, each in plain words."""

from engine.rules import Points
from engine.settings import settings_of

REASONS = {name: setting.description for name, setting in settings_of(Points).items()} | {
    "gift_value": "half the gift's value",
    "gift_value_kahuna": "the rest of the gift's value, by kahuna",
    "return_value": "half the return's value",
    "return_value_kahuna": "the rest of the return's value, by kahuna",
    "buy": "buying kula",
    "enhance": "enhancing kula",
    "start": "the start",
    "explore": "exploring",
    "deliver": "delivering",
    "build": "building",
    "rot": "the turn's end",
    "adjust": "an adjustment",
    "discard": "discarding kula",
    "has": "not recorded",
}
