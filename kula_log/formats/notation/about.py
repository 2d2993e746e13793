"""The lines that say something about players: "about Ana: experience 3, fun 4", and "winner Ben".

They have no header word: a heading or a player's name may begin as they do, and they may also stand
among a game's events, since what they say is often known only afterwards.
"""

import re
from typing import Final

from engine.game import WINNER
from engine.limits import MAX_TEXT
from engine.problems import UnreadableError
from engine.words import fold, quote, suggest
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.events import VERB_WORDS
from kula_log.formats.notation.resolver import COMMA, NameResolver, require_short
from kula_log.formats.notation.tokens import END, Known, Words, is_plain, quoted
from kula_log.formats.vocabulary import BUYS, MINUS_SIGNS

ABOUT: Final = "about"
ABOUT_PLAYERS: Final = {ABOUT: ABOUT, WINNER: WINNER, "winners": WINNER}  # kinds, by first word
_BETWEEN_NAMES: Final = frozenset({",", "and", "&", "+", "/"})
_HOW: Final = 'Write as in "about Ana: experience 3, fun 4".'
_COLON: Final = frozenset({":"})
_AFTER_NAME: Final = frozenset({":", ",", *MINUS_SIGNS})
_NUMBER = re.compile(r"-?[0-9]{1,20}([./][0-9]{1,20})?")
_BETWEEN_NUMBERS: Final = ("of", "to", "or", "in", "and")  # as in "4 of 5"


def about_kind(words: Words, players: Known) -> str | None:
    """Return the kind of such a line, unless it is a move by a player whose name begins so."""
    if (kind := ABOUT_PLAYERS.get(words.peek())) is None:
        return None
    named = players.take(words)
    words.skip(":")
    moves = named and (words.peek() in VERB_WORDS or words.peek() in BUYS)
    words.index = 0
    return None if moves else kind


def take_about(line: int, words: Words, resolver: NameResolver, builder: GameBuilder) -> None:
    """Give what such a line says to the game that is being read."""
    words.index = 0
    if words.peek() != ABOUT:
        winners = read_winners(words, resolver)
        if builder.winners and set(builder.winners) != set(winners):
            raise UnreadableError(
                f"Line {builder.mentions[WINNER]} already says who won. Keep one, or write as in"
                ' "winners Ana, Ben".'
            )
        builder.winners, builder.mentions[WINNER] = winners, line
        return
    name, tags = read_about(words, resolver)
    name = next((known for known in builder.player_tags if fold(known) == fold(name)), name)
    _add_tags(name, builder.player_tags.setdefault(name, {}), tags)
    require_short(len(builder.player_tags), "names")
    builder.mentions.setdefault(name, line)


def read_winners(words: Words, resolver: NameResolver) -> tuple[str, ...]:
    words.index = 1
    words.skip(":", ",", "=", "is", "was", "are", "were", *MINUS_SIGNS)
    names: list[str] = []
    while not names or words.peek() != END:
        if not (name := _quoted_name(words) or resolver.player(words)):
            word = words.text(words.index, words.index + 1)
            said = f"{quote(word)} is not a player." if word else "The line names nobody."
            raise UnreadableError(
                f"{said} {suggest(word, resolver.players.names)} The line takes only names, as in"
                ' "winner Ben" or "winners Ana, Ben".'
            )
        names.append(name)
        while words.skip(*_BETWEEN_NAMES):
            pass
    return tuple(dict.fromkeys(names))


def read_about(words: Words, resolver: NameResolver) -> tuple[str, dict[str, str]]:
    """Return the name and its tags. A stranger before a colon is left for the engine to refuse."""
    words.index = 1
    words.skip(":", ",")
    name = _name(words, resolver)
    words.skip(*_AFTER_NAME)
    tags: dict[str, str] = {}
    while words.peek() != END:
        tag, value = _tag(words, resolver)
        _add_tags(name, tags, {tag: value})
        words.skip(",")
        words.skip("and")
    if not tags:
        raise UnreadableError(f"This line says nothing of {quote(name)}. {_HOW}")
    return name, tags


def _add_tags(name: str, tags: dict[str, str], more: dict[str, str]) -> None:
    for tag, value in more.items():
        if tags.setdefault(tag, value) != value:
            raise UnreadableError(f"{name} already has {quote(f'{tag} {tags[tag]}')}. Keep one.")
    require_short(len(tags), "tags for a player")


def write_tags(tags: dict[str, str]) -> str:
    """Return what follows the player's name and the colon."""
    return ", ".join(
        f"{_word(tag)} {value if not value or _NUMBER.fullmatch(value) else _word(value)}".strip()
        for tag, value in tags.items()
    )


def _word(text: str) -> str:
    return text if is_plain(text) and " " not in text else quoted(text)


def _quoted_name(words: Words) -> str | None:
    return words.phrase(words.index + 1, "a player's name") if words.at_quote() else None


def _name(words: Words, resolver: NameResolver) -> str:
    start, stop = words.index, min(words.find(_COLON), words.find(COMMA))
    if name := _quoted_name(words) or resolver.players.take(words, _AFTER_NAME):
        return name
    if words.peek(stop - start) == ":" and not any(map(words.at_number, range(stop - start))):
        return words.phrase(stop, "a player's name")
    if name := resolver.player(words):
        return name
    if words.peek() == END:
        raise UnreadableError(f"The line ends early. {_HOW}")
    word = words.text(start, start + 1)
    raise UnreadableError(
        f"{quote(word)} is not a player. {suggest(word, resolver.players.names)}"
        ' If this is a remark, begin it with "note" or "#".'
    )


def _tag(words: Words, resolver: NameResolver) -> tuple[str, str]:
    """Take a tag's name, which is one word unless a colon ends it, and the value after it."""
    if words.at_number():
        raise UnreadableError(f"Say what {words.peek()} stands for. {_HOW}")
    if words.peek() in (",", ":"):
        raise words.unexpected("the name of a tag")
    stop, colon = words.find(COMMA), words.index + 1
    while colon < stop and words.keys[colon] not in (":", "="):
        colon = stop if words.keys[colon][0].isdigit() else colon + 1
    end = colon if colon < stop else words.index + 1
    tag, equals, joined = words.text(words.index, end).partition("=")
    if equals and tag and not words.at_quote():  # "fun=4" is one word
        words.index = end - 1
        words.keys[end - 1] = words.tokens[end - 1] = joined or "="
    else:
        tag = resolver.name(words, end, "the name of a tag")
    words.skip(":", "=")
    stop = _end_of_value(words)
    if words.index == stop:
        return tag, ""
    return tag, words.phrase(stop, "a value", MAX_TEXT, as_typed=False)


def _end_of_value(words: Words) -> int:
    if _NUMBER.fullmatch(words.peek()):
        after = words.tokens[words.index + 1 : min(words.index + 3, words.stop)]
        if re.fullmatch(r",[0-9]{1,2}\.?", "".join(after)):  # a decimal comma
            return words.index + 3
        # The comma may be missing before another tag with a number.
        ahead = 2 if words.peek(1) == "and" else 1
        word = words.peek(ahead)
        if word.isalpha() and word not in _BETWEEN_NUMBERS and words.at_number(ahead + 1):
            return words.index + 1
    return words.find(COMMA)
