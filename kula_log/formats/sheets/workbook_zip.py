"""The zip file around a workbook: its limits, and what openpyxl does not tell."""

import io
import re
import zipfile
from typing import Final, NamedTuple

from kula_log.formats.sheets.cells import BrokenSheetError
from kula_log.formats.text import MAX_GAME, MAX_LINE, too_large

MAX_PARTS: Final = 2_000
MAX_TAGS: Final = 8_000_000  # more than the largest workbook of real rows has
# openpyxl streams rows and shared strings, and holds all other elements in memory.
MAX_HELD_TAGS: Final = 300_000
_STREAMED_END = re.compile(rb"</(?:\w+:)?(?:row|si|table-row)>")
_LONG_TAG = re.compile(rb"<[^<]{%d}" % MAX_LINE)
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_RESULT = re.compile(rb"</f><v>(?!0?</v>)")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# Strict Open XML differs from the usual kind in the names of its namespaces.
_STRICT = re.compile(rb'(?<=")http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/')
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class Package(NamedTuple):
    """A workbook that is safe to open."""

    stream: io.BytesIO
    has_formulas: bool
    zero_is_placeholder: bool  # XlsxWriter stores 0 for every formula, and asks for recalculation
    open_document: bytes = b""  # the cells of an .ods file


def unpack(stream: io.BufferedIOBase) -> Package:
    """Return the workbook in the form that openpyxl reads, or raise `BrokenSheetError`."""
    with zipfile.ZipFile(stream) as packed:
        _require_small_zip(packed)
        # With a size, a part that understates its own is never unpacked whole.
        parts = {name: packed.open(name).read(MAX_GAME) for name in packed.namelist()}
    xml = [content for name, content in parts.items() if "/media/" not in name]
    _require_small_xml(xml)
    if "content.xml" in parts:
        return Package(io.BytesIO(), False, False, parts["content.xml"])
    with zipfile.ZipFile(unpacked := io.BytesIO(), "w") as copy:
        for name, content in parts.items():
            copy.writestr(
                name, _STRICT.sub(_USUAL, content) if b"purl.oclc" in content else content
            )
    never_computed = any(map(_RECALCULATE.search, xml)) and not any(map(_RESULT.search, xml))
    return Package(unpacked, any(map(_FORMULA.search, xml)), never_computed)


def _require_small_zip(packed: zipfile.ZipFile) -> None:
    parts = packed.infolist()
    if {"[Content_Types].xml", "content.xml"}.isdisjoint(packed.namelist()):
        raise BrokenSheetError("This is a zip file, but no .xlsx or .ods workbook. Unpack it.")
    if len(parts) > MAX_PARTS:
        raise _past(f"{MAX_PARTS:,} parts")
    if sum(part.file_size for part in parts) > MAX_GAME:
        raise BrokenSheetError(str(too_large("This workbook")))
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise BrokenSheetError("This workbook is packed in an odd way. Save it again.")


def _require_small_xml(parts: list[bytes]) -> None:
    if sum(content.count(b"<") for content in parts) > MAX_TAGS:
        raise _past(f"{MAX_TAGS:,} XML tags")
    for content in parts:
        if _LONG_TAG.search(content):
            raise _past(f"{MAX_LINE >> 20} MB in one XML tag")
        if any(piece.count(b"<") > MAX_HELD_TAGS for piece in _STREAMED_END.split(content)):
            raise _past(f"{MAX_HELD_TAGS:,} XML tags in one row or list of styles")


def _past(limit: str) -> BrokenSheetError:
    return BrokenSheetError(f"This workbook is past the limit of {limit}. Save the log as .csv.")
