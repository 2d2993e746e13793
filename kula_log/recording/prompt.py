"""The conversation at the prompt: a typed line in, replies out. It needs no terminal."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct, structs

from engine.events import Enhance, Gift, Reciprocate
from engine.game import Game
from engine.header import Header
from engine.problems import IllegalEventError, KulaError
from engine.replay import Replay
from engine.words import count, fold, join
from kula_log.formats.notation.about import ABOUT_PLAYERS
from kula_log.formats.notation.exchange import Events
from kula_log.formats.notation.writer import Writer
from kula_log.recording import header_editing, messages
from kula_log.recording.recorder import LogChangedError, Recorder
from kula_log.recording.shorthand import expand, may_be_delivery
from kula_log.render.narration import NarratedEvent
from kula_log.render.wording import outcome

HELP: Final = f"""\
Type a full line, or shorthand. Any unique start of a name will do.
  e fiji tonga     Ana explores Fiji > Tonga (after the opening: a e f t -2f)
  a d r f t 2v     Ana delivers red Fiji > Tonga: +2 vp (and for Ben: 2v b 3s)
  g b bls          Ana gives Ben bought large shell
  r sf             Ben returns small fish
  g c ef           Ana enhances fish, and gives it to Cy
  a b p -5f        Ana builds proa: -5 fish (also a b e, and a b k tonga)
  a m f t          Ana moves kahuna Fiji > Tonga
  m r t            market red at Tonga
  c a 12p 9v       check Ana 12 prestige 9 vp (compares the pegs with the log)
  ad a -2v +4f     adjust Ana -2 vp +4 fish
  a h 21p 30v      Ana has 21 prestige 30 vp (trusts the pegs; also a p, for passes)
  gap              you missed something; if turns went by, resume turn 6
  about Ana: fun 4 tags a player, before or after the game
  winner Ana       says who won; end abandoned, if nobody did
  rot              ends the turn; also note TEXT, and end CAUSE for the game
Items are sf, lf, ss and ls: small or large, fish or shell. Before them, b means
bought, f fresh and s stale. Quote a new island if it begins a known one.
{messages.NOT_FOR_KULA}
Commands: undo (u), standings (s), help (?), quit (q), and stood (y) if offered."""
ASK_PLAYERS: Final = 'Name the players in seat order, as in "players Ana, Ben, Cy".'

_BRACKETS: Final = (
    'To say where the multiplier rises, type as in "rules multiplier_steps 8 16 24 32 40".'
    " Otherwise every 10 prestige is assumed."
)
_PLAY_ON: Final = 'If the table plays on, type "stood".'
_EITHER: Final = ("has", "resume")  # header lines before the first event, and events after it
_COMMANDS: Final = {
    **dict.fromkeys(("undo", "u"), "undo"),
    **dict.fromkeys(("standings", "s"), "standings"),
    **dict.fromkeys(("help", "h", "?"), "help"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
    **dict.fromkeys(("stood", "stand", "yes", "y"), "stood"),
    **dict.fromkeys(("no", "n"), "no"),
}


class Say(Struct, frozen=True):
    """A line of reply. A `refusal` means that what was typed is not in the log."""

    tone: Literal["written", "peg", "warning", "refusal", "plain"]
    text: str


Reply = Say | Replay  # a replay stands for its standings


class OtherGameError(KulaError):
    """The lines are those of another game than the log's."""


class PromptSession:
    """Takes the lines of one sitting.

    Without a `recorder`, header lines gather in `draft` until one names the players. If nobody is
    `watching`, a log that someone else has changed is caught up with, and the line still counts.
    """

    def __init__(
        self, path: Path, recorder: Recorder | None, draft: Header, *, another: bool, watching: bool
    ) -> None:
        self.recorder = recorder
        self.done = False
        self.refused = 0  # lines that are not in the log
        self._path, self._draft = path, draft
        self._another, self._watching = another, watching
        self._offer: Events = ()
        self._blank = structs.replace(draft, players=header_editing.NOBODY)
        self._wrote = False  # whether any event of this game came from these lines
        self._held: list[str] = []  # piped header lines that may belong to the next game
        self._refused_in = 0  # the exchange, by its seq, that a refused, piped delivery would end

    def greet(self) -> Iterator[Reply]:
        if self.recorder is None and self._draft.players != header_editing.NOBODY:
            yield from self._begin()
        elif self.recorder is None:
            yield Say("plain", f"A new game in {self._path}. {ASK_PLAYERS}")
        else:
            table = self.recorder.table
            events = count(len(table.events), "event")
            yield Say("plain", f"Resuming {table.game.title} in {self._path}, after {events}.")
            yield from _notices(self.recorder)
            yield from _catch_up(self.recorder)

    def take(self, line: str) -> list[Reply]:
        """Act on a line. Whatever the replies confirm is already on disk."""
        replies: list[Reply] = []
        try:
            for reply in self._answer(" ".join(line.split())):
                replies.append(reply)  # one by one, to keep those before a refusal
        except KulaError as error:
            self.refused += 1
            self.done = isinstance(error, OtherGameError) and not self._watching
            replies.append(Say("refusal", str(error)))
            if isinstance(error, LogChangedError) and self.recorder:
                replies += _catch_up(self.recorder)
        return [*_notices(self.recorder), *replies] if self.recorder else replies

    def refuse_held(self) -> list[Reply]:
        """Refuse the header lines that were held for another game, since none has come."""
        lines, self._held = self._held, []
        self.refused += len(lines)
        advice = "The header is settled by the first event. Use an editor on it."
        return [Say("refusal", f"Not written: {line}\n{advice}") for line in lines]

    def preview(self, line: str) -> str:
        """Return what the line would be written as, or else where the game stands."""
        if self.recorder is None:
            return ASK_PLAYERS
        table = self.recorder.table
        if command := _COMMANDS.get(fold(line)):
            return command
        if header_editing.kind_of(line, table.header.players) in ABOUT_PLAYERS:
            return line
        try:
            return "; ".join(map(table.wording, expand(line, table)))
        except KulaError:
            return f"{messages.situation(table)}  |  Tab completes, ? helps"

    def _answer(self, line: str) -> Iterator[Reply]:
        if not line or line[0] == "#":
            if line and self._watching:
                yield Say("warning", 'A comment is not recorded. Write "note" and your remark.')
            return
        command = _COMMANDS.get(fold(line))
        if command == "help":
            yield Say("plain", HELP)
        elif command == "quit":
            self.done = True
        elif self.recorder is None:
            yield from self._draft_header(line)
        elif command == "standings":
            self.recorder.refresh()
            yield self.recorder.result
            yield Say("plain", f"{messages.situation(self.recorder.table)}.")
        else:
            offer, self._offer = self._offer, ()
            if command == "stood":
                yield from self._let_stand(self.recorder, offer)
            elif command == "undo":
                event = self.recorder.undo()
                yield Say("written", f"Taken back: {self.recorder.table.wording(event)}")
                if back := messages.pegs_back(self.recorder.table, event):
                    yield Say("peg", f"  {back}")
            elif command is None:
                yield from self._take_line(self.recorder, line)

    def _take_line(self, recorder: Recorder, line: str) -> Iterator[Reply]:
        kind = header_editing.kind_of(line, recorder.table.header.players)
        begins_game = kind not in (None, "event", "turn", *ABOUT_PLAYERS, *_EITHER)
        if begins_game and self._wrote and not self._watching:
            yield from self._next_game(line, kind)
            return
        yield from self.refuse_held()
        if kind == "turn":
            yield from _heading(recorder, line)
        elif kind not in (None, "event") and not (kind in _EITHER and recorder.table.events):
            yield from self._amend(recorder, line)
        elif self._watching:
            yield from self._write(recorder, line)
        else:
            yield from self._write_piped(recorder, line)

    def _write_piped(self, recorder: Recorder, line: str) -> Iterator[Reply]:
        try:
            while True:
                recorder.refresh()
                with suppress(LogChangedError):
                    yield from self._write(recorder, line)
                    return
        except KulaError:
            exchange = recorder.table.state.exchange
            if exchange and may_be_delivery(line, recorder.table):
                self._refused_in = exchange.seq
            raise

    def _write(self, recorder: Recorder, line: str | Events) -> Iterator[Reply]:
        table = recorder.table
        try:
            events = expand(line, table) if isinstance(line, str) else line
        except KulaError as error:
            if recorder.refresh():  # the line may name what someone else has just added
                yield from _catch_up(recorder)
            raise KulaError(f"Not written: {error}") from None
        is_kula = isinstance(events[-1], Gift | Reciprocate | Enhance)
        if is_kula and table.state.exchange and table.state.exchange.seq == self._refused_in:
            said = "; ".join(map(table.wording, events))
            raise KulaError(f"Not written: {said}\nThe delivery that it follows was refused.")
        cautions, was_over = list(messages.cautions(table, events)), table.state.finished_by
        try:
            narration = recorder.append(*events)
        except IllegalEventError as error:
            said = "; ".join(map(table.wording, events))
            lines = [f"Not written: {said}", f"error {error}"]
            if error.may_stand:
                self._offer = events
                lines.append('Let it stand? Type "y" if the table allowed it, or just go on.')
            elif messages.may_play_on(recorder.table):
                lines.append(_PLAY_ON)
            raise KulaError("\n".join(lines)) from None
        self._wrote = True
        for narrated in narration:
            yield from _confirm(recorder, narrated)
        # Not `table`, since catching up may have made a new one.
        if totals := messages.totals(recorder.table, narration):
            yield Say("plain", f"  {totals}")
        yield from (Say("warning", f"  {caution}") for caution in cautions)
        if not was_over:
            yield from _ending(recorder)

    def _let_stand(self, recorder: Recorder, offer: Events) -> Iterator[Reply]:
        if offer:
            yield from self._write(recorder, messages.as_allowed(recorder.table.state, offer))
            self.refused -= 1
        elif messages.may_play_on(recorder.table):
            recorder.play_on()
            yield Say("written", recorder.table.wording(recorder.table.events[-1]))
            yield Say("plain", f"The table plays on. {messages.situation(recorder.table)}.")
        else:
            raise KulaError("There is nothing to let stand.")

    def _draft_header(self, line: str) -> Iterator[Reply]:
        if header_editing.kind_of(line) in (None, "event", "turn", *ABOUT_PLAYERS):
            raise KulaError(f"Not written: the game has no players yet. {ASK_PLAYERS}")
        self._draft = header_editing.with_line(self._draft, line)
        if self._draft.players == header_editing.NOBODY:
            yield Say("plain", "That will be written once the players are named.")
        else:
            yield from self._begin()

    def _begin(self) -> Iterator[Reply]:
        self.recorder = Recorder(self._path, self._draft, another=self._another)
        yield from (Say("written", line) for line in Writer(self._draft).header_lines())
        yield Say(
            "plain", f"Recording into {self._path}. {messages.situation(self.recorder.table)}."
        )
        if self._watching and self.recorder.result.known.assumes_brackets:
            yield Say("plain", _BRACKETS)

    def _next_game(self, line: str, kind: str | None) -> Iterator[Reply]:
        """As in a log, a header after a game's events begins another game."""
        if kind != "players":
            self._held.append(line)
            yield Say("plain", "That will be written if the players of another game follow.")
            return
        lines, self._held = [*self._held, line], []
        self.recorder, self._draft, self._another, self._wrote = None, self._blank, True, False
        self._refused_in = 0
        for each in lines:
            yield from self.take(each)

    def _amend(self, recorder: Recorder, line: str) -> Iterator[Reply]:
        old = recorder.table.header
        header = header_editing.with_line(old, line)
        # Piped in after events, even the same players are those of another game.
        seats_again = not self._watching and header_editing.kind_of(line) == "players"
        if recorder.table.events and (header.players != old.players or seats_again):
            raise OtherGameError(
                f"Not written: {self._path} holds a game of {join(old.players)}. For another"
                " game, name a new log or use --new. To go on with this one, leave this line out."
            )
        if recorder.table.events and (header.player_tags, header.winners) != (
            old.player_tags,
            old.winners,
        ):
            recorder.revise(Game(header, recorder.table.events))
        elif header != old:
            recorder.amend(header)
        before = set(Writer(old).header_lines())
        yield from (
            Say("written", new) for new in Writer(header).header_lines() if new not in before
        )
        if header.winners != old.winners:
            yield Say("written", outcome(recorder.result))


def _heading(recorder: Recorder, line: str) -> Iterator[Reply]:
    turn = recorder.table.state.turn
    if header_editing.heading_number(line) not in (turn, max(turn, 1)):
        yield Say("warning", f'The log is in turn {turn}. A turn ends with "rot".')


def _confirm(recorder: Recorder, narrated: NarratedEvent) -> Iterator[Reply]:
    yield Say("written", recorder.table.wording(narrated.event))
    if narrated.event.type == "rot":
        yield Say("peg", f"  {narrated.text}")
    yield from (Say("peg", f"  {peg}") for peg in narrated.pegs)
    for problem in (*narrated.problems, *narrated.hints):
        yield Say("warning", f"  {problem.severity} {problem.code}: {problem.message}")


def _notices(recorder: Recorder) -> Iterator[Reply]:
    while recorder.notices:
        yield Say("warning", recorder.notices.pop(0))


def _catch_up(recorder: Recorder) -> Iterator[Reply]:
    table = recorder.table
    yield from (Say("plain", f"  {table.notation(event)}") for event in table.events[-3:])
    if table.state.finished_by:
        yield from _ending(recorder)
    else:
        yield Say("plain", f"{messages.situation(table)}.")


def _ending(recorder: Recorder) -> Iterator[Reply]:
    if recorder.table.state.finished_by:
        result = recorder.result
        yield result
        yield Say("written", outcome(result))
        if result.winner_basis == "computed":  # the other outcomes offer it themselves
            yield Say("plain", 'If the table had another winner, type "winner" and the name.')
        if messages.may_play_on(recorder.table):
            yield Say("warning", _PLAY_ON)
