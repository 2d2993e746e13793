"""Who can do what next, and which names some first letters may mean. The engine decides."""

from collections.abc import Iterable, Iterator, Mapping

from engine.events import KINDS, SIZES, TRACKS, Enhance, Gift, Kind, Reciprocate, Size, Source
from engine.header import COLOURS
from engine.moves import Move, legal_gifts, legal_returns
from engine.problems import IllegalEventError, UnreadableError
from engine.referee import preview
from engine.state import State
from engine.words import fold, join, quote, suggest
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.spelling import letters_of
from kula_log.recording.live_game import LiveGame

Moves = dict[str, list[Move]]


def gifts(state: State) -> Moves:
    """Return the mover's legal gifts, by recipient."""
    return {name: moves for name in state.players if (moves := legal_gifts(state, name))}


def returns(state: State) -> Moves:
    """Return the legal returns, by the player who would make them."""
    return {name: moves for name in state.players if (moves := legal_returns(state, name))}


def after_a_gap(state: State) -> tuple[Moves, Moves]:
    """Return the returns and the gifts that are possible only if an event was missed."""
    if state.last_gap is None or state.exchange is None:
        return {}, {}
    mover = state.exchange.mover
    answers = {name: list(_explained(state, name, None)) for name in state.players}
    given = {name: list(_explained(state, mover, name)) for name in state.players}
    return _without_empty(answers), _without_empty(given)


def due_to_return(state: State) -> list[str]:
    """Return who may be answering a gift. A return is due at once, so the latest comes first."""
    exchange = state.exchange
    if exchange is None:
        return []
    latest = [gift for gift in exchange.unanswered if gift is exchange.last_gift]
    return [gift.recipient for gift in latest or exchange.unanswered]


def item_of(move: Move) -> str:
    """Name what a move hands over, in the words that shorthand takes."""
    first, last = move[0], move[-1]
    if isinstance(first, Enhance):
        return f"enhanced {first.source} {first.kind}"
    assert not isinstance(last, Enhance)
    return f"{last.source} {last.size} {last.kind}".removeprefix("held ")


def colours(game: LiveGame) -> list[str]:
    """Return the colours in play, then the other usual ones."""
    return list(dict.fromkeys([*game.colours, *(name for name in COLOURS if name != "gray")]))


def neighbours(state: State, island: str) -> list[str]:
    """Return the islands that an explored route joins to this one."""
    return sorted(state.routes.get(island, ()))


def _explained(state: State, name: str, to: str | None) -> Iterator[Move]:
    def handover(kind: Kind, size: Size, source: Source) -> Gift | Reciprocate:
        return Gift(name, to, kind, size, source) if to else Reciprocate(name, kind, size, source)

    moves: list[Move] = []
    for kind in KINDS:
        moves += ((handover(kind, size, "bought"),) for size in SIZES)
        for source in ("fresh", "stale"):
            moves += ((handover(kind, size, source),) for size in SIZES)
            moves.append((Enhance(name, kind, source), handover(kind, "large", "held")))
    for move in moves:
        try:
            if preview(state, *move).journal.hints:
                yield move
        except IllegalEventError:
            continue


def _without_empty(moves: Moves) -> Moves:
    return {name: found for name, found in moves.items() if found}


class AmbiguousError(UnreadableError):
    """Shorthand that could mean more than one thing."""


def beginning_with(word: str, names: Iterable[str]) -> list[str]:
    """Return the names that begin so. Accents, spaces and apostrophes need not be typed."""
    start = letters_of(word)
    if not start:
        return [name for name in names if fold(name).startswith(fold(word))]
    return [name for name in names if letters_of(name).startswith(start)]


def find(word: str, names: Iterable[str]) -> str | None:
    """Return the name that is this word, or else the only one that begins with it."""
    found = beginning_with(word, names)
    found = [name for name in found if fold(name) == fold(word)] or found
    if len(found) > 1:
        raise AmbiguousError(f"{quote(word)} could be {join(found, 'or')}. Type more of it.")
    return found[0] if found else None


def take(words: Words, names: Iterable[str], what: str) -> str:
    """Take the next word as one of these names."""
    if words.peek() == END:
        raise words.unexpected(what)
    choices = list(names)
    word = words.phrase(words.index + name_length(words, choices), what, as_typed=False)
    if name := find(word, choices):
        return name
    raise UnreadableError(f"{quote(word)} is not {what}. {suggest(word, choices)}".strip())


def name_length(words: Words, names: Iterable[str]) -> int:
    """Return how many words the next name has: one, unless a longer name is written out."""
    rest = f"{fold(words.text(words.index, words.stop))} ".replace(",", " ").replace(":", " ")
    return max(
        (len(name.split()) for name in names if rest.startswith(f"{fold(name)} ")), default=1
    )


class ShortWords(Words):
    """Words in which the first letters of a unit or a piece are enough."""

    __slots__ = ()

    def expect(self, meanings: Mapping[str, str], what: str) -> str:
        if self.peek() in meanings:
            return super().expect(meanings, what)
        # Points come before pieces, so that "p" is prestige even where proas could be counted.
        terms = dict.fromkeys(meanings.values())
        tracks = beginning_with(self.peek(), [term for term in terms if term in TRACKS])
        return take(self, tracks or terms, what)
