"""A look through a workbook's zipped XML, for what would swamp or mislead its reader."""

import io
import zipfile
from contextlib import suppress
from typing import Final
from xml.parsers import expat

from kula_log.formats.sheets.cells import MAX_COLUMNS, BrokenSheetError
from kula_log.formats.text import MAX_GAME, MAX_LINE, too_large

MAX_ROWS: Final = 1_048_576  # as in Excel
MAX_PARTS: Final = 2_000
MAX_XML_DEPTH: Final = 64
MAX_TAGS: Final = 8_000_000  # more than the largest workbook of real rows has
# openpyxl streams rows and shared strings, and holds all other elements in memory.
_STREAMED: Final = {"worksheet": "row", "sst": "si"}
_MAX_HELD: Final = 300_000


def unpacked_size(stream: io.BufferedIOBase) -> int:
    with zipfile.ZipFile(stream) as package:
        return sum(part.file_size for part in package.infolist())


def require_modest(stream: io.BufferedIOBase) -> None:
    """Raise `BrokenSheetError` unless this is a workbook that is safe to open."""
    with zipfile.ZipFile(stream) as package:
        parts = package.infolist()
        if "[Content_Types].xml" not in package.namelist():
            raise BrokenSheetError(
                "This is a zip file, but not an .xlsx workbook. Save it as .xlsx, or unpack it."
            )
        # zipfile never gives more of a part than its stated size.
        if sum(part.file_size for part in parts) > MAX_GAME:
            raise BrokenSheetError(str(too_large("This workbook")))
        if len(parts) > MAX_PARTS:
            raise _past(f"{MAX_PARTS:,} parts")
        scan = _Scan()
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BrokenSheetError("This workbook is packed in an odd way. Save it again.")
            # What is not XML is a picture, or is damage that openpyxl will report.
            with package.open(part) as content, suppress(expat.ExpatError):
                scan.read(content.read(MAX_GAME))


class _Scan:
    def __init__(self) -> None:
        self._tags = self._held = self._streamed = self._in_record = 0
        self._open: list[str] = []
        self._record_depth = 0  # of the row or shared string that is open
        self._cell: dict[str, str] = {}
        self._uncomputed = False

    def read(self, content: bytes) -> None:
        self._tags += content.count(b"<")
        if self._tags > MAX_TAGS:
            raise _past(f"{MAX_TAGS:,} XML tags")
        self._open, self._record_depth = [], 0
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        for offset in range(0, len(content), MAX_LINE):
            parser.Parse(content[offset : offset + MAX_LINE])
            if offset - parser.CurrentByteIndex > MAX_LINE:
                raise _past(f"{MAX_LINE >> 20} MB in one XML tag")

    def _doctype(self, *_: object) -> None:
        raise BrokenSheetError("This workbook declares XML entities, as no spreadsheet does.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        self._open.append(name)
        if len(self._open) > MAX_XML_DEPTH:
            raise _past(f"{MAX_XML_DEPTH} levels of nesting")
        if self._record_depth:
            self._in_record += 1
            if self._in_record > 4 * MAX_COLUMNS:
                raise _past(f"{MAX_COLUMNS:,} columns")
            if name == "c":
                self._cell = attributes
            elif name == "f":  # a formula whose result is text may rightly be empty
                self._uncomputed = self._cell.get("t") not in ("str", "inlineStr")
        elif name == _STREAMED.get(self._open[0]):
            self._record_depth, self._in_record = len(self._open), 0
            self._streamed += 1
            if self._streamed > 2 * MAX_ROWS:
                raise _past(f"{MAX_ROWS:,} rows")
        else:
            self._held += 1
            if self._held > _MAX_HELD:
                raise _past(f"{_MAX_HELD:,} styles and other XML elements")

    def _text(self, _: str) -> None:
        if self._uncomputed and self._open[-1] == "v":
            self._uncomputed = False

    def _end(self, _: str) -> None:
        if len(self._open) == self._record_depth:
            self._record_depth = 0
        # Such a cell would be read as empty, and a score would silently stand still.
        if self._open.pop() == "c" and self._uncomputed:
            place = self._cell.get("r", "")[:10]
            raise BrokenSheetError(
                f"The formula in cell {place} has no saved result. Open the workbook in a"
                " spreadsheet program and save it again.",
                int("".join(filter(str.isdecimal, place)) or 1),
            )


def _past(limit: str) -> BrokenSheetError:
    return BrokenSheetError(f"This workbook is past the limit of {limit}. Save the log as .csv.")
