"""Which entries are already in a log, kept in a hidden file so that a restart forgets none."""

from contextlib import suppress
from os import SEEK_END
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from engine.problems import KulaError
from kula_log.recording import locked_file
from kula_log.support.atomic_write import cause_of


class Receipt(Struct, frozen=True, omit_defaults=True):
    """One entry. It is written before the log is changed, and again as `done` afterwards."""

    id: str
    device: str
    before: str  # the game's digest
    after: str
    kinds: tuple[str, ...] = ()  # the types of the events that it added; none for other changes
    content: str = ""  # a digest of those events, without their times
    places: dict[str, tuple[float, float]] = {}  # of islands that are new on the map, or moved
    done: bool = False


class Receipts:
    """The receipts of one log. Another server may be adding to them too."""

    def __init__(self, log: Path) -> None:
        self._file = log.with_name(f".{log.name}.entries")
        self._read_to = 0
        self.by_id: dict[str, Receipt] = {}
        self.saved: list[Receipt] = []  # those that are done, in order
        self.places: dict[str, tuple[float, float]] = {}

    def catch_up(self) -> None:
        with suppress(OSError), self._file.open("rb") as stream:
            if stream.seek(0, SEEK_END) < self._read_to:  # it was deleted, and has begun again
                self._read_to = 0
            stream.seek(self._read_to)
            whole, end, _ = stream.read().rpartition(b"\n")
            self._read_to += len(whole + end)
            for line in whole.splitlines():
                with suppress(msgspec.DecodeError):  # a kill can leave half a line
                    self._note(msgspec.json.decode(line, type=Receipt))

    def begin(self, receipt: Receipt) -> None:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            locked_file.keep_aside(self._file, _line(receipt))
        except OSError as error:
            cause = cause_of(error)
            raise KulaError(f"{self._file}: cannot be written: {cause}.") from None

    def finish(self, receipt: Receipt) -> None:
        # The log has the entry, so this must not fail. If it is lost, the digests decide.
        with suppress(OSError), self._file.open("ab") as stream:
            stream.write(_line(structs.replace(receipt, done=True)))
        self.catch_up()

    def _note(self, receipt: Receipt) -> None:
        self.by_id[receipt.id] = receipt
        if receipt.done:
            self.saved.append(receipt)
            self.places |= receipt.places


def _line(receipt: Receipt) -> bytes:
    return b"\n%b\n" % msgspec.json.encode(receipt)  # the first line end closes any half line
