"""Reading the scribe's lines from a terminal, with completion and a preview."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from kula_log.recording.completion import completions
from kula_log.recording.prompt import Scribe
from kula_log.support.text import printable


class _Completer(Completer):
    def __init__(self, scribe: Scribe) -> None:
        self._scribe = scribe

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, word = document.text_before_cursor.rpartition(" ")
        if recorder := self._scribe.recorder:
            for text in completions(before, word, recorder.table):
                yield Completion(f"{text} ", -len(word), display=printable(text))
        elif not before and "players".startswith(word.lower()):
            yield Completion("players ", -len(word))


def typed_lines(scribe: Scribe) -> Iterator[str]:
    """Yield lines until Ctrl-D. The bar below shows what each would be written as."""
    session: PromptSession[str] = PromptSession(
        "> ",
        completer=_Completer(scribe),
        complete_while_typing=False,
        reserve_space_for_menu=6,
        bottom_toolbar=lambda: printable(f" {scribe.preview(session.default_buffer.text)}"),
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
