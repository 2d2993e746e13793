"""The one encoding of a header and of events, from which logs are written and ids are made."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs

from engine.events import Event
from engine.header import Header
from engine.rules import SINCE_FORMAT_2, Rules

_ENCODER = msgspec.json.Encoder()


def header_fields(header: Header) -> dict[str, Any]:
    """Return what differs from the defaults, as JSON would hold it."""
    fields: dict[str, Any] = msgspec.to_builtins(_with_own_default(header, "origin", "table"))
    if "rules" in fields:
        fields["rules"] = rule_fields(header.rules)
    return fields


def rule_fields(rules: Rules) -> dict[str, Any]:
    """Return every setting, but of those that format 1 lacks only the ones in use."""
    fields: dict[str, Any] = msgspec.to_builtins(rules)
    fields["clauses"] = {name: clause.fields() for name, clause in rules.clauses.items()}
    return {key: value for key, value in fields.items() if value or key not in SINCE_FORMAT_2}


def event_lines(events: Iterable[Event]) -> bytes:
    """Return the events as JSON Lines, the same for equal events."""
    return _ENCODER.encode_lines([_with_own_default(event, "source", "held") for event in events])


def _with_own_default(value: Any, field: str, default: str) -> Any:
    # msgspec leaves a default string out only if it is the very object, which pickling undoes.
    if getattr(value, field, None) == default:
        return structs.replace(value, **{field: default})
    return value
