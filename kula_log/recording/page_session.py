"""One browser tab's use of a recorder: each form that is drawn can be carried out only once."""

import threading
from collections.abc import Callable, Sequence
from itertools import count

from engine.events import Event
from kula_log.recording.messages import pegs_back
from kula_log.recording.recorder import LogChangedError, Recorder

_FORMS = count()


class Sitting:
    """`form` numbers what is on the screen. It changes whenever the game does.

    A second tap may start a second run of the page while the first is still writing.
    """

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.form = next(_FORMS)
        self.remarks: list[str] = []  # on what has happened since the last change made here
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        with self._lock:
            if self.recorder.refresh():
                self.form = next(_FORMS)
                self.remarks = [
                    "The log was changed elsewhere, and any entry that you had begun was not"
                    " recorded. Look at the last event before you enter it again."
                ]
            self.remarks += self.recorder.notices
            self.recorder.notices.clear()

    def record(self, form: int, events: Sequence[Event]) -> None:
        self._once(form, lambda: self.recorder.append(*events))

    def play_on(self, form: int) -> None:
        self._once(form, self.recorder.play_on)

    def take_back(self, form: int) -> None:
        def undo() -> None:
            event, table = self.recorder.undo(), self.recorder.table
            said = f"Taken back: {table.wording(event)}\n{pegs_back(table, event)}"
            self.remarks = [said.strip()]

        self._once(form, undo)

    def _once(self, form: int, change: Callable[[], object]) -> None:
        """Make a change, unless the form that asked for it is out of date."""
        with self._lock:
            if form != self.form:
                return
            self.remarks = []
            try:
                change()
            except LogChangedError as error:
                self.remarks = [str(error)]
            self.form = next(_FORMS)
