"""The one encoding of a header and of events, from which logs are written and ids are made."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs

from engine.events import Event
from engine.header import Header

_ENCODER = msgspec.json.Encoder()


def header_fields(header: Header) -> dict[str, Any]:
    """Return what differs from the defaults, as JSON would hold it."""
    fields: dict[str, Any] = msgspec.to_builtins(_with_own_default(header, "origin", "table"))
    return fields


def event_lines(events: Iterable[Event]) -> bytes:
    """Return the events as JSON Lines, the same for equal events."""
    return _ENCODER.encode_lines([_with_own_default(event, "source", "held") for event in events])


def _with_own_default(value: Any, field: str, default: str) -> Any:
    # msgspec leaves a default string out only if it is the very object, which pickling undoes.
    if getattr(value, field, None) == default:
        return structs.replace(value, **{field: default})
    return value
