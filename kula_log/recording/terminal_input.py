"""Reading the scribe's lines from a terminal, with a preview and what the Tab key offers."""

from collections.abc import Iterator

import prompt_toolkit
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from engine.moves import Move
from engine.turns import next_to_open
from kula_log.formats.notation.tokens import END, Words
from kula_log.recording import next_moves, prefixes
from kula_log.recording.live_game import LiveGame
from kula_log.recording.prompt import PromptSession
from kula_log.recording.shorthand import PLAYER_VERBS, TABLE_VERBS, Opening, openings
from kula_log.support.text import printable

COMMANDS = ("undo", "standings", "help", "quit")


def completions(before: str, word: str, game: LiveGame) -> list[str]:
    """Return what may stand for `word`, the last one typed, given the text before it."""
    offered = dict.fromkeys(_offered(Words(" ".join(before.split())), game))
    return prefixes.beginning_with(word, offered)


def _offered(words: Words, game: LiveGame) -> list[str]:
    players = list(game.header.players)
    if words.peek() == END:
        return [*_next_moves(game), *players, *TABLE_VERBS, "note", "end", *COMMANDS]
    if ":" in words.keys or "," in words.keys:
        return [*players, "vp", "prestige", "fish", "shells", "paying", "stood"]
    if found := list(openings(words, game)):
        offered = _after(found[-1], Words(words.text(found[-1].length, words.stop)), game)
        if found[-1].who or words.stop > 1 or not prefixes.beginning_with(words.peek(), players):
            return offered
        # "b" is Ben or builds, "d" is Di or delivers: only an obvious player may be left out.
        return [*PLAYER_VERBS, *(offered if found[-1].verb in ("gives", "returns") else ())]
    return list(PLAYER_VERBS) if prefixes.beginning_with(words.text(0, words.stop), players) else []


def _next_moves(game: LiveGame) -> list[str]:
    state = game.state
    if due := next_to_open(state):
        return [f"{due} explores"]
    mover = state.exchange.mover if state.exchange else None
    return [
        *(f"{name} returns" for name in next_moves.returns(state)),
        *(f"{mover} gives {name}" for name in next_moves.gifts(state)),
    ]


def _after(opening: Opening, rest: Words, game: LiveGame) -> list[str]:
    """Return what may follow the verb and the words in `rest`."""
    first, islands = rest.peek() == END, sorted(game.islands)
    match opening.verb:
        case "gives":
            gifts = next_moves.gifts(game.state)
            if first:
                return list(gifts)
            length = prefixes.name_length(rest, gifts)
            return _items(gifts, rest.text(0, length), rest.text(length, rest.stop))
        case "returns":
            due = next_moves.due_to_return(game.state)
            who = opening.who or (due[0] if len(due) == 1 else "")
            return _items(next_moves.returns(game.state), who, rest.text(0, rest.stop))
        case "enhances" if first:
            return ["fish", "shell"]
        case "builds" if first:
            return ["proa", "explorer", *(["kahuna at"] if game.state.rules.kahuna_limit else [])]
        case "delivers" | "market" if first:
            return next_moves.colours(game)
        case "delivers":
            return _onward(rest, game) or islands
        case "explores" | "moves" | "builds" | "market":
            return islands
        case "check" | "adjust" | "rot":
            return list(game.header.players)
    return []


def _items(moves: dict[str, list[Move]], who: str, typed: str) -> list[str]:
    """Return the rest of each legal item whose words begin with those typed."""
    start = f"{typed.lower()} ".lstrip()
    named = prefixes.beginning_with(who, moves)
    items = (next_moves.item_of(move) for name in named for move in moves[name])
    return [item.removeprefix(start) for item in items if item.startswith(start)]


def _onward(rest: Words, game: LiveGame) -> list[str]:
    """Return the islands one route on from the last that the path names."""
    keys = [key for key in rest.keys[1:] if key != ">"]
    for length in (3, 2, 1):
        here = prefixes.beginning_with(" ".join(keys[-length:]), game.islands) if keys else []
        if len(here) == 1:
            return next_moves.neighbours(game.state, here[0])
    return []


class _Completer(Completer):
    def __init__(self, conversation: PromptSession) -> None:
        self._conversation = conversation

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, word = document.text_before_cursor.rpartition(" ")
        if recorder := self._conversation.recorder:
            for text in completions(before, word, recorder.table):
                yield Completion(f"{text} ", -len(word), display=printable(text))
        elif not before and "players".startswith(word.lower()):
            yield Completion("players ", -len(word))


def typed_lines(conversation: PromptSession) -> Iterator[str]:
    """Yield lines until Ctrl-D. The bar below shows what each would be written as."""
    session = prompt_toolkit.PromptSession[str](
        "> ",
        completer=_Completer(conversation),
        complete_while_typing=False,
        reserve_space_for_menu=6,
        bottom_toolbar=lambda: printable(f" {conversation.preview(session.default_buffer.text)}"),
    )
    while True:
        try:
            # A paste arrives as one text of many lines.
            yield from session.prompt().split("\n")
        except KeyboardInterrupt:
            if not session.default_buffer.text:  # otherwise it only gives up the line
                return
        except EOFError:
            return
