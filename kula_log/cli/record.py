import sys
from collections.abc import Iterable, Iterator
from datetime import date
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final, cast

import typer
from msgspec import structs

from engine.header import Header
from engine.problems import KulaError, UsageError
from engine.replay import Replay
from engine.rule_changes import change_rules
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, say, show
from kula_log.formats.rule_files import load_rules
from kula_log.formats.text import Blocks
from kula_log.recording.header_editing import NOBODY, with_line
from kula_log.render.document import Document
from kula_log.reports.replay import standings

if TYPE_CHECKING:
    from kula_log.recording.prompt import PromptSession, Reply

_STYLES: Final = {"written": "bold green", "peg": "cyan", "warning": "yellow", "refusal": "red"}


def record_command(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A .kula or .jsonl log.")],
    players: Annotated[
        str | None, typer.Option(metavar="NAMES", help="In seat order, with commas between.")
    ] = None,
    rules: o.RuleSet = None,
    settings: o.Settings = None,
    title: Annotated[str | None, typer.Option(help="The game's title.")] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Begin another game after those in the log.")
    ] = False,
) -> None:
    """Record a game as it is played, in a new log or an unfinished one.

    Type "help" at the prompt for the shorthand. Lines may also be piped in.

    Examples:
    kula record friday.kula
    kula record friday.kula --players "Ana, Ben, Cy" --rules beginner --set prestige_end=39
    """
    from kula_log.recording.log_text import require_recordable
    from kula_log.recording.prompt import PromptSession
    from kula_log.recording.recorder import NoGameError, Recorder

    def as_asked(header: Header) -> Header:
        chosen = change_rules(load_rules(rules) if rules else header.rules, o.assignments(settings))
        header = structs.replace(header, rules=chosen, title=title or header.title)
        try:
            return header if players is None else with_line(header, f"players {players}")
        except KulaError as error:
            raise UsageError(f"--players: {error}") from None

    require_recordable(log)
    draft = as_asked(Header(players=NOBODY, date=date.today()))
    try:
        recorder = None if new else Recorder(log)
    except NoGameError:
        recorder = None
    if recorder and as_asked(recorder.table.header) != recorder.table.header:
        raise UsageError(
            f"{log} already holds a game with another header. Leave the options out to resume it,"
            " or add --new to begin another game after it."
        )
    watching = sys.stdin is not None and sys.stdin.isatty()
    conversation = PromptSession(log, recorder, draft, another=new, watching=watching)
    _show(list(conversation.greet()))
    if watching:
        _converse(conversation)
    else:
        _take_piped(conversation)


def _converse(conversation: "PromptSession") -> None:
    from kula_log.recording.terminal_input import typed_lines

    say('Type "help" for the shorthand, and "quit" to stop. Each line is saved at once.', "dim")
    for line in typed_lines(conversation):
        _show(conversation.take(line))
        if conversation.done:
            break
    if conversation.recorder:
        log = conversation.recorder.path
        say(f"Saved. For a post-mortem: kula report {log} -o {log.with_suffix('.html')}")


def _take_piped(conversation: "PromptSession") -> None:
    for number, line in enumerate(_piped_lines(), 1):
        _show(conversation.take(line), place=f"stdin:{number}: ")
        if conversation.done:
            break
    _show(conversation.refuse_held(), place="stdin: ")
    if conversation.recorder is None:
        raise KulaError('No log was begun. Give --players, or begin with "players Ana, Ben, Cy".')
    raise typer.Exit(1 if conversation.refused else 0)


def _piped_lines() -> Iterator[str]:
    """Yield each line as soon as it arrives, in any encoding that a log may have."""
    if sys.stdin is None:
        return
    for block in Blocks(cast(BufferedReader, sys.stdin.buffer), live=True):
        yield from block.decode().split("\n")[:-1]


def _show(replies: "Iterable[Reply]", place: str = "") -> None:
    for reply in replies:
        if isinstance(reply, Replay):
            show(Document("", list(standings(reply))))
        elif place and reply.tone == "refusal":
            sys.stdout.flush()
            print_stderr(place + reply.text)
        else:
            for line in reply.text.split("\n"):
                say(line, _STYLES.get(reply.tone))
    sys.stdout.flush()  # a program at the other end of a pipe waits for this
