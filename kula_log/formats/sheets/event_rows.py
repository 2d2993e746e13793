"""One row of an event sheet to one event."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from engine.events import EVENT_TYPES, TRACKS, Change, Event, Resources
from engine.problems import UnreadableError
from engine.words import fold, quote, suggest
from kula_log.formats.fields import TYPE_WORDS, build
from kula_log.formats.notation import phrases
from kula_log.formats.notation.events import resumed_turn
from kula_log.formats.notation.free_text import account_for
from kula_log.formats.notation.phrases import RESOURCES
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.tokens import ARROWS, Words
from kula_log.formats.vocabulary import VERBS

T = TypeVar("T")

NOT_APPLICABLE: Final = ("-", "–", "—", "n/a", "N/A")
_TICKS: Final = {
    **dict.fromkeys(("y", "x", "1", "1.0", "stood", "✓", "✔"), "yes"),
    **dict.fromkeys(("n", "0", "0.0"), "no"),
}


def event_type(word: str | None) -> str:
    """Return the type of event that a row's `type` cell names."""
    if word is None:
        raise UnreadableError('This row has no "type". Write what happened, such as "gift".')
    if fold(word) == "resume":
        return "gap"
    if (name := TYPE_WORDS.get(fold(word), "")) not in EVENT_TYPES:
        hint = suggest(word, [*EVENT_TYPES, "players", "title", "date", "rules", "start", "resume"])
        raise UnreadableError(f"{quote(word)} is not a type of event. {hint}")
    return name


def read_event(cells: dict[str, str], resolver: NameResolver) -> Event:
    """Read a row's filled cells, by their headings, or raise `UnreadableError`."""
    name = event_type(word := cells.pop("type"))
    kind = EVENT_TYPES[name]
    fields: dict[str, Any] = dict(cells)
    if VERBS.get(fold(word)) == "move":
        fields.setdefault("piece", "kahuna")
        _read_move(fields, resolver)
    elif name == "build" and "from" in fields:
        _read_move(fields, resolver)
    elif name in ("explore", "deliver"):
        fields["route" if name == "explore" else "path"] = _path(fields, resolver)
    elif name == "has" and "text" in fields:
        fields |= _whole(
            fields.pop("text"), lambda words: _holdings(words, resolver), "21 prestige", resolver
        )
    elif name == "gap" and (fold(word) == "resume" or "text" in fields):
        fields["turn"] = _whole(fields.pop("text", ""), resumed_turn, "turn 6")
    elif name == "end":
        fields["cause"] = fields.pop("text", "")
    elif name == "note":
        fields.setdefault("text", "")
    if "kind" in kind.__struct_fields__:
        _read_item(fields, sized=name != "enhance")
    if "changes" in kind.__struct_fields__:
        fields["changes"] = _changes(fields, resolver, acts="player" in kind.__struct_fields__)
    for column in fields.keys() & {"stood", "this_turn"}:
        fields[column] = _TICKS.get(fold(fields[column]), fields[column])
    for column in [column for column in fields if column not in kind.__struct_fields__]:
        if (text := fields.pop(column)) not in NOT_APPLICABLE:
            raise _out_of_place(name, column, text)
    return build(kind, fields)


def _out_of_place(name: str, column: str, text: str) -> UnreadableError:
    if column in (*TRACKS, "changes") and name in ("gift", "reciprocate", "enhance"):
        advice = 'Kula points are computed, never written. Use "paid" for the price.'
    elif column == "text":
        advice = 'Give a remark a "note" row, or a column "comment".'
    else:
        advice = "Clear it, or move it to its column."
    return UnreadableError(
        f'The "{column}" column holds {quote(text)}, which means nothing for {name}. {advice}'
    )


def _whole(
    text: str, read: Callable[[Words], T], example: str, resolver: NameResolver | None = None
) -> T:
    words = Words(" ".join(text.split()))
    value = read(words)
    if resolver:
        account_for(words, resolver)
    words.stop = len(words.keys)  # a cell has no comments
    words.finish(example)
    return value


def _holdings(words: Words, resolver: NameResolver) -> dict[str, Any]:
    if words.skip("nothing"):
        words.skip("new")
        return {}
    return phrases.holdings(words, resolver)


def _path(fields: dict[str, Any], resolver: NameResolver) -> tuple[str, ...]:
    def read(words: Words) -> tuple[str, ...]:
        words.skip(*ARROWS)
        return resolver.path(words)

    between = _whole(fields.pop("path"), read, "Fiji > Tonga", resolver) if "path" in fields else ()
    start, end = fields.pop("from", None), fields.pop("to", None) or fields.pop("at", None)
    if start and not (between and fold(between[0]) == fold(start)):
        between = (start, *between)
    if end and not (between and fold(between[-1]) == fold(end)):
        between = (*between, end)
    if not between:
        raise UnreadableError('The "path" is missing. Write as in "Fiji > Tonga".')
    return between


def _read_move(fields: dict[str, Any], resolver: NameResolver) -> None:
    if "leaving" not in fields:
        ends = _path(fields, resolver)
        if len(ends) != 2:
            raise UnreadableError('A kahuna moves between two islands. Fill "leaving" and "at".')
        fields["leaving"], fields["at"] = ends


def _read_item(fields: dict[str, Any], *, sized: bool) -> None:
    if "item" in fields:
        said = " ".join(fields.pop(part, "") for part in ("item", "source", "size", "kind"))
        item = _whole(said, lambda words: phrases.item(words, sized=sized), "bought small fish")
        fields.update(zip(("kind", "size", "source"), item, strict=True))
    if not sized and fold(fields.get("size", "")) == "small":
        del fields["size"]
    if "paid" in fields:
        amounts = _whole(
            fields["paid"], lambda words: phrases.amounts(words, RESOURCES, least=0), "4 fish"
        )
        fields["paid"] = Resources(**amounts)


def _changes(fields: dict[str, Any], resolver: NameResolver, *, acts: bool) -> tuple[Change, ...]:
    """Take the changes in their own column, and the row's player's in the tracks' columns."""
    actor = fields.get("player")
    changes: tuple[Change, ...] = ()
    if own := {str(column): fields.pop(column) for column in TRACKS if column in fields}:
        changes = (build(Change, {"player": actor, "why": fields.pop("why", ""), **own}),)
    if "changes" in fields:
        changes += _whole(
            fields.pop("changes"),
            lambda words: phrases.changes(words, resolver, actor),
            "Ana +2 vp, Ben +1 shell for production",
            resolver,
        )
    if changes and not acts:
        fields.pop("player", None)
    return changes
