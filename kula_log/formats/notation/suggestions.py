"""How a refused line should be written. Each suggestion has been read by the grammar itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from engine.end_words import is_abandoned, named_winners
from engine.events import Change, Event, Has, Rot, islands_of
from engine.game import WINNER
from engine.problems import UnreadableError
from engine.words import fold, quote
from kula_log.formats import vocabulary as v
from kula_log.formats.hints import oddity
from kula_log.formats.notation.about import ABOUT_PLAYERS, read_winners
from kula_log.formats.notation.events import VERB_WORDS, parse_event
from kula_log.formats.notation.free_text import UNIT, any_of
from kula_log.formats.notation.name_lists import read_players
from kula_log.formats.notation.punctuation import NUMBER_WORDS
from kula_log.formats.notation.resolver import ITEM_WORDS, NameResolver
from kula_log.formats.notation.tokens import Words, bare_or_quoted

_LONGEST: Final = 300  # characters of a line that is worth the search
_MOST_TRIES: Final = 100
_WORDS: Final = (*v.VERBS, *v.KEYWORDS, *v.KINDS, *v.SIZES, *v.SOURCES, *v.PIECES, *v.TRACKS)
_VERB: Final = any_of(v.VERBS)
_GAME_WORD: Final = any_of({*_WORDS, *v.BUYS, *v.GAINS, *v.LOSSES, "from", "via"} - {"market"})
_SIGN: Final = rf"[+-]|{any_of(v.GAINS | v.LOSSES)} "
_JOINT: Final = re.compile(r"(?:[,;.]| [&/-])? (?:(?:and|then|but) )+|(?:[,;.]| [&/-]) ")
_HEADING: Final = re.compile(
    rf"(?ai)\W*(turn|round|t)\W*([0-9]{{1,4}}|{'|'.join(NUMBER_WORDS)})\b[^\w(]*(.*?)[\s=*_-]*"
)
_TURN: Final = re.compile(r"turn ([0-9]+)(?: #.*)?")
_NOTHING: Final = re.compile(
    r"(?i)(?:\S+ ){0,3}?(?:(?:return\w*|gives?|gave)(?: \S+){0,2} (?:nothing|none)(?: back)?"
    r"|no (?:return|gift)s?|(?:(?:does|did|can?|could) ?n[o'’]t|declines?|refuses?)"
    r"(?: (?:to|return|give|answer|reciprocate|anything|back|it|an?|the|gift))*)[.!]?"
)
_OF_PLAY: Final = re.compile(  # as in "Ben wins 3 fish", which is no result
    rf"{any_of({*v.VERBS, *v.KINDS, *v.PIECES, 'bid', 'route', 'rot'})}(?! won| up)"
)
_OVER: Final = re.compile(r"(?i)(?:the )?(?:game )?(?:is )?(?:end(?:s|ed)?|over|finished)[.!]?")
_BEFORE_TOTAL: Final = re.compile(
    r"(?i)(?<=\w)(?: ?(?:[(\[,=→]|[-=]?>|\b(?:now|has|total)\b:?))+ ?"
)
_AFTER_TOTAL: Final = re.compile(r"(?i)(?: (?:in )?(?:total|now))?[)\]]?\.?$")
_GUESS: Final = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|maybe|approx\w*\.?|ca?\.) |~ ?)(?=[0-9])"
    r"|(?<=[0-9])(?:-?ish\b|\?)"
)
_LISTS_PLAYERS: Final = re.compile(
    r"(?i)(?:[2-6] |the )?(?:players?|playing|seats?|(?:seat|turn) order):? (.+)"
    r"|(\w+ vs?\.? \w[^:]*)"
)

Lines = tuple[str, ...]


class Suggestion(NamedTuple):
    cause: str  # of the refusal, where it is plainer than what the grammar says
    ways: tuple[Lines, ...]  # one, or the two between which only the scribe can choose

    def message(self, error: object = None) -> str:
        shown = (", and on a line of its own: ".join(map('"{}"'.format, w)) for w in self.ways)
        return f"{self.cause or error} Write it as: {', or else as: '.join(shown)}."


def suggestion(
    line: str, resolver: NameResolver, turn: int = 0, time: str | None = None
) -> Suggestion | None:
    """Return the lines that say what a refused one does, if the fewest repairs agree on them."""
    if len(line) > _LONGEST:
        return None
    words, mender = Words(line), _Mender(resolver, turn)
    said = words.text(0, words.stop)
    tried: list[tuple[str, Lines]] = [("", (said,))]
    ways: dict[object, tuple[str, Lines]] = {}
    tries = 0
    while tried and not ways:
        level, tried = tried, []
        if (tries := tries + len(level)) > _MOST_TRIES:
            return None
        for cause, lines in level:
            read = mender.read(lines)
            if (at := len(read)) == len(lines):
                ways.setdefault(tuple(read), (cause, lines))
                continue
            tried += (
                (cause or why, (*lines[:at], *mended, *lines[at + 1 :]))
                for why, mended in islice(mender.repairs(lines[at]), _MOST_TRIES)
            )
        tried = list(dict.fromkeys(tried))
    if not 1 <= len(ways) <= 2 or any(lines == (said,) for _, lines in ways.values()):
        return None
    causes, written = zip(*ways.values(), strict=True)
    return Suggestion(causes[0], tuple(_whole(lines, time, words.comment()) for lines in written))


def players_line(line: str) -> Suggestion | None:
    """Return the `players` line for one that lists them in other words, as "Ana vs Ben" does."""
    found = _LISTS_PLAYERS.fullmatch(line[:_LONGEST])
    try:
        listed = read_players(Words(f"players {found[1] or found[2]}")) if found else []
    except UnreadableError:
        return None
    names = [bare_or_quoted(name) for name, _ in listed]
    is_sound = names and len(set(map(fold, names))) == len(names)
    return Suggestion("", ((f"players {', '.join(names)}",),)) if is_sound else None


def is_move(text: str, actor: str, resolver: NameResolver) -> bool:
    """Whether text reads as some player's event, with or without the actor's name before it."""
    if len(text) > _LONGEST or VERB_WORDS.isdisjoint(Words(text).keys):
        return False
    mender = _Mender(resolver, 0)
    read = mender.read([text]) or mender.read([f"{bare_or_quoted(actor)} {text}"])
    return any(hasattr(event, "player") and not isinstance(event, Has) for event in read)


def _whole(lines: Lines, time: str | None, comment: str) -> Lines:
    """Put back the time and the comment of the line that was typed."""
    first, *rest = *lines[:-1], f"{lines[-1]} {comment}".strip()
    return f"[{time}] {first}" if time and first[0] != "#" else first, *rest


class _Mender:
    """Tries lines at one place in a game, and offers repairs of those that do not read."""

    def __init__(self, resolver: NameResolver, turn: int) -> None:
        self._resolver, self._turn = resolver, turn
        self._players = tuple(resolver.players.names)
        self._fault = ""  # of the last line that did not read
        self._name = f"(?i:{any_of(self._players)})"

    def read(self, lines: Sequence[str]) -> list[Event | str]:
        """Return what the lines mean, as far as they read without a doubt or a stranger."""
        resolver, turn = self._resolver, self._turn
        known, mover, doubts = len(resolver.islands.names), resolver.mover, len(resolver.doubts)
        read: list[Event | str] = []
        try:
            for line in lines:
                heading = _TURN.fullmatch(line)
                if line.startswith("#") or (heading and int(heading[1]) == turn):
                    read.append(line)
                elif ABOUT_PLAYERS.get(line.partition(" ")[0]) == WINNER:
                    read.append(" ".join(read_winners(Words(line), resolver)))
                elif (
                    self._is_sound(event := parse_event(line, resolver))
                    and not resolver.doubts[doubts:]
                ):
                    read.append(event)
                    turn += isinstance(event, Rot)
                else:
                    break
        except UnreadableError as error:
            self._fault = str(error)
        resolver.islands.keep_first(known)
        resolver.mover, resolver.doubts[doubts:] = mover, []
        return read

    def _is_sound(self, event: Event) -> bool:
        changes = getattr(event, "changes", ())
        named = {
            getattr(each, role, None) for each in (event, *changes) for role in ("player", "to")
        }
        return named <= {None, *self._players} and not any(
            oddity(island, islands_of(event), self._players) for island in islands_of(event)
        )

    def repairs(self, line: str) -> Iterator[tuple[str, Lines]]:
        """Yield a cause and the lines that might stand for this one. None loses an entry."""
        respelt = [("", (each,)) for each in self._respelt(line)]
        whole: tuple[tuple[str, Callable[[str], Iterator[Lines]]], ...] = (
            ('A heading counts turns, each of which ends with "rot".', self._heading),
            ("What did not happen needs no line.", self._nothing),
            ("This line gives the result.", lambda text: ((each,) for each in self._result(text))),
            ("A total after a change would count as a second change.", self._total),
            ("A total is taken as exact, so a guess is safer in a comment.", self._guess),
        )
        for cause, repair in whole:
            if mended := [(cause, lines) for lines in repair(line)]:
                yield from mended
                return
        yield from (("A line takes one player's event.", each) for each in self._shared(line))
        yield from (("A line takes one event.", each) for each in self._split(line))
        yield from (("", (each,)) for each in self._reworded(line))
        yield from respelt

    def _heading(self, line: str) -> Iterator[Lines]:
        if not (found := _HEADING.fullmatch(line)):
            return
        word, number, rest = found.groups()
        stated = int(number) if number.isdecimal() else NUMBER_WORDS.index(fold(number)) + 1
        lines = (f"turn {stated} # {rest}",) if self._is_remark(rest) else (f"turn {stated}", rest)
        lines = lines if rest else (f"turn {stated}",)
        is_round = word.lower() == "round"
        if stated == self._turn:
            yield lines
        elif is_round and stated <= 2 and not rest:  # a turn has two rounds of deliveries
            yield (f"# {line}",)
        if is_round and stated == self._turn + 1:
            yield ("rot", *lines)

    def _nothing(self, line: str) -> Iterator[Lines]:
        if _NOTHING.fullmatch(line) and not _JOINT.search(line):
            yield (f"# {line}",)

    def _guess(self, line: str) -> Iterator[Lines]:
        if re.match(rf"(?i:check )|{self._name}:? ha[sd] ", line) and _GUESS.search(line):
            yield from ((f"# {line}",), (_GUESS.sub("", line),))

    def _result(self, line: str) -> Iterator[str]:
        if _OF_PLAY.search(fold(line)):
            return
        if winners := named_winners(line, self._players):
            names = ", ".join(map(bare_or_quoted, winners))
            stated = f"winner{'s' if winners[1:] else ''} {names}"
            more = re.search(rf"(?:[(,] ?)?(?:[0-9]|(?!{any_of(winners)}){self._name}).*", line)
            yield f"{stated} # {more[0].strip(', ')}" if more else stated
        elif is_abandoned(line) and not re.match(self._name, line):
            yield f"end {line}"
        elif _OVER.fullmatch(line):
            yield "end"

    def _total(self, line: str) -> Iterator[Lines]:
        """Move a running total, as in "+2 vp (14 vp)", to a line that checks it."""
        for cut in _BEFORE_TOTAL.finditer(line):
            head, total = line[: cut.start()], _AFTER_TOTAL.sub("", line[cut.end() :], count=1)
            if re.search(r"[+(]|\bfor\b", total) or not (last := self._last_change(head)):
                continue
            tracks = [track for track in ("vp", "prestige") if getattr(last, track)]
            said = f"{total} {tracks[0]}" if total.isdecimal() and tracks else total
            amounts = re.findall(rf"([0-9]+) ?({UNIT})", said.lower())
            gains = [(int(n), getattr(last, v.TRACKS[unit])) for n, unit in amounts]
            if any(gain and n >= gain for n, gain in gains):
                who = "" if re.match(self._name, said) else f"{bare_or_quoted(last.player)} "
                yield head, f"check {who}{said}"

    def _last_change(self, line: str) -> Change | None:
        changes: tuple[Change, ...] = getattr(next(iter(self.read([line])), ""), "changes", ())
        return changes[-1] if changes else None

    def _shared(self, line: str) -> Iterator[Lines]:
        """Say for each of "Ben and Cy" what the line says of both."""
        name = self._name
        if not (found := re.search(rf"{name}(?:(?:,? and |, | ?& ?){name})+", line)):
            return
        before = line[: found.start()]
        after = re.sub(r" (?:each|both|all)\b", "", line[found.end() :])
        names = re.findall(name, found[0])
        if amount := re.match(rf" [+{re.escape(v.MINUS_SIGNS)}][^,]*", after):
            yield (before + ", ".join(each + amount[0] for each in names) + after[amount.end() :],)
        elif not re.search("[0-9]", line) and (not before or re.search(r"(?i) g[ai]", before)):
            yield tuple(before + each + after for each in names)

    def _split(self, line: str) -> Iterator[Lines]:
        for joint in re.finditer(rf"{_JOINT.pattern}| (?={self._name} {_VERB})", line):
            head = line[: joint.start()]
            tail = re.sub("^(also|s?he|they) ", "", line[joint.end() :])
            if self.read([head]):
                yield from ((head, each) for each in self._completed(tail, head))

    def _completed(self, tail: str, head: str) -> Iterator[str]:
        """Yield a line's second part as a line. It may lean on the first for a player or a verb."""
        words = Words(head)
        action = v.VERBS[words.peek()] if self._resolver.players.take(words, VERB_WORDS) else None
        subject, opening = words.text(0, words.index), words.text(0, words.index + 1)
        first, *more = Words(tail).keys or [""]
        if first in VERB_WORDS or first in v.BUYS:
            yield f"{subject} {tail}"
            return
        yield tail
        if action == "gift" and first in ITEM_WORDS:
            yield from (f"{opening} {to} {tail}" for to in re.findall(self._name, head)[1:2])
        elif action == "has" and (who := re.match(self._name, tail)):
            yield f"{who[0]} has{tail[who.end() :]}"
        elif more or first in v.PIECES:  # one word may as well go on with a path
            yield f"{opening} {tail}"

    def _reworded(self, line: str) -> Iterator[str]:
        name, dash = self._name, f"[{re.escape(v.MINUS_SIGNS)}]"
        signs = (r"\1+\2", r"\1-\2")
        rewordings: dict[str, tuple[str, ...]] = {
            rf"^(?i:then|and|so|now) (?={name})": ("",),
            rf"^({name}) (?:then|now|also|{dash}|\((?:\w+)\))(?= )": (r"\1",),
            rf"((?<=\w)) {dash} ([0-9]+ ?{UNIT})": (r": +\2", r": -\2"),
            rf"((?<=[^\W\d]):? |, )([0-9]+ ?{UNIT})": signs if line.startswith("adjust") else (),
            r"([+-][0-9]+)(?: ?(?:points?|pts))?(?=[,).]| for |$)": (r"\1 vp", r"\1 prestige"),
            rf"( for [^,]*?)(?: and)? ((?:{name} )?(?:{_SIGN})[0-9]+ ?{UNIT})": (r"\1, \2",),
            rf"^([^:]*?(?:>| to| at) [^:>]+?) ({name} [+-][0-9])": (r"\1: \2",),
            rf"^({name}) has (\+.*)": (r"adjust \1 \2",),
            rf"^({name} has )\+": (r"\1",),
            r"(?i)^resume (?:at |from |in )?round\b": ("resume turn",),
        }
        for pattern, ways in rewordings.items():
            if re.search(pattern, line):
                yield from (re.sub(pattern, way, line, count=1) for way in ways)
        aside = re.fullmatch(rf"(.+?) (?:[(\[](.+)[)\]]|{dash} (.+))\.?", line)
        if aside and self._is_remark(remark := aside[2] or aside[3]):
            yield f"{aside[1]} # {remark}"

    def _is_remark(self, text: str) -> bool:
        return not re.search(rf"(?<!no ){_GAME_WORD}|[0-9]", fold(text))

    def _respelt(self, line: str) -> Iterator[str]:
        from rapidfuzz.distance import OSA

        for word in re.finditer(r"[^\W\d_]{3,}", line):
            if self._fault.startswith(f"{quote(word[0])} is not") and fold(word[0]) not in _WORDS:
                close = (each for each in _WORDS if OSA.distance(fold(word[0]), each) == 1)
                yield from (line[: word.start()] + each + line[word.end() :] for each in close)
