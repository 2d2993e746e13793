"""Small files that ask for great time or memory. To try each under a cap on both:

python -m tests.formats.bombs [NAME...]
"""

import gzip
import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.formats.helpers import FIXTURES

MEMORY, SECONDS = 1 << 30, 20
MB = 1 << 20
KULA = b"players Ana, Ben\n"
JSONL = b'{"type":"game","format":1,"players":["Ana","Ben"]}\n'
CSV = b"type,player,text\nplayers,,Ana Ben\n"
SCORES = b"turn,player,prestige,vp,notes\n1,Ana,1,1\n1,Ben,1,1\n"
REPEATED = (
    b'<table-row number-rows-repeated="999999999">'
    b'<table-cell number-columns-repeated="999999999"><p>1</p></table-cell></table-row>'
)
SHEET = "xl/worksheets/sheet1.xml"


def endless(head, unit, megabytes=2000):
    """Return a gzip file of a head and one unit over and over."""
    repeats = max(MB // len(unit), 1)
    return gzip.compress(head) + gzip.compress(unit * repeats) * megabytes


def workbook(part, before, insert):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(FIXTURES / "libreoffice" / "games-from-xlsx.xlsx") as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, content.replace(before, insert + before, name == part))
    return packed.getvalue()


def open_document(insert):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr("content.xml", b'<table name="S">%b</table>' % insert)
    return packed.getvalue()


def rows(insert):
    return workbook(SHEET, b"</sheetData>", insert)


# By file name: how to make it, and words of the message that must refuse it.
QUICK = {
    "line.kula.gz": (lambda: endless(KULA, b"a"), "limit of 1 MB"),
    "line.csv.gz": (lambda: endless(CSV, b","), "limit of 1 MB"),
    "blank.kula.gz": (lambda: endless(KULA, b"\n"), "limit of"),
    "blank.jsonl.gz": (lambda: endless(JSONL, b"\r\n"), "limit of"),
    "blank.json.gz": (lambda: endless(b"[" + JSONL, b"\n"), "limit of 64 MB"),
    "blank.csv.gz": (lambda: endless(CSV, b"\n"), "limit of 1,000,000 lines"),
    "prose.kula": (lambda: KULA + b"rot\n" + b"what is this\n" * 100_000, "after 500 unreadable"),
    "values.json.gz": (lambda: endless(b"[" + JSONL, b"1,\n"), "after 500 unreadable"),
    "open.json.gz": (lambda: endless(b'[{"a":[', b'"' + b"a" * 999 + b'",\n'), "limit of 4 MB"),
    "deep.jsonl": (lambda: JSONL + b'{"a":' * 100_000, "limit of 20 levels"),
    "deep.json": (lambda: b"[" * 100_000, "limit of 20 levels"),
    "quotes.jsonl": (lambda: JSONL + '{"é'.encode() + b'\\"' * 400_000, "not JSON"),
    "number.jsonl": (lambda: JSONL + b'{"type":"check","vp":' + b"9" * 900_000 + b"}", "too long"),
    "number.kula": (lambda: KULA + b"adjust Ana +" + b"9" * 900_000 + b" vp", "an amount"),
    "name.kula": (lambda: KULA + b"Ana explores A > " + b"b " * 100_000, "limit of 100 char"),
    "path.kula": (lambda: KULA + b"Ana delivers " + b"b > " * 100_000 + b"c", "limit of 1,000"),
    "steps.kula": (lambda: KULA + b"rules multiplier_steps" + b" 1" * 900, "at most 100"),
    "digits.csv": (lambda: CSV + b"rot,," + b"1" * 100_000 + b"x\n", "means nothing"),
    "far.xlsx": (lambda: rows(b'<row r="99999"><c r="XFD99999"><v>1</v></c></row>'), "column XFD"),
    "large.xlsx": (lambda: rows(b" " * 70 * MB), "limit of 64 MB"),
    "wide.xlsx": (lambda: rows(b"<row>" + b"<c/>" * MB + b"</row>"), "in one row"),
    "deep.xlsx": (lambda: rows(b"<a>" * MB), "300,000 XML tags"),
    "tag.xlsx": (lambda: rows(b'<row a="' + b"x" * 9 * MB + b'"/>'), "one XML tag"),
    "repeats.ods": (lambda: open_document(REPEATED), "2,000,000 cells"),
    "entity.xlsx": (
        lambda: workbook(SHEET, b"<worksheet", b"<!DOCTYPE a [<!ENTITY b 'c'>]>"),
        "damaged",
    ),
}
SLOW = {
    "events.kula.gz": (lambda: endless(KULA, b"rot\n"), "limit of"),
    "events.jsonl.gz": (lambda: endless(JSONL, b'{"type":"rot"}\n', 30), "200,000 events"),
    "events.json.gz": (lambda: endless(b"[" + JSONL, b'{"type":"rot"},\n'), "200,000 events"),
    "events.csv.gz": (lambda: endless(CSV, b"rot\n"), "200,000 events"),
    "notes.csv.gz": (lambda: endless(CSV, b"note,," + b"a" * 9000 + b"\n"), "limit of 64 MB"),
    "notes-of-scores.csv.gz": (lambda: endless(SCORES, b"1,Ana,1,1,hm\n"), "limit of"),
    "tables.csv.gz": (lambda: endless(b"", SCORES), "limit of"),
    "commas.csv.gz": (lambda: endless(CSV, b"," * 9000 + b"\n"), "limit of"),
    "header.kula.gz": (lambda: endless(KULA, b"tag a" + b" b" * 400_000 + b"\n", 60), "limit of"),
    "header.csv.gz": (lambda: endless(CSV, b"tag,,a" + b" b" * 50_000 + b"\n"), "limit of"),
    "words.kula.gz": (lambda: endless(KULA + b"rot\n", b"a, " * 300_000 + b"\n", 60), "not an"),
    "players.kula.gz": (lambda: endless(KULA, b"note players\n", 60), "limit of"),
    "styles.xlsx": (lambda: workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 5 * MB), "styles"),
    "last-row.xlsx": (lambda: rows(b'<row r="999999999999"/>'), "1,048,576 rows"),
    "rows.xlsx": (lambda: rows(b"<row/>" * 3 * MB), "limit of"),
    "cells.xlsx": (lambda: rows((b"<row>" + b"<c/>" * 999 + b"</row>") * 15_000), "limit of"),
    "area.xlsx": (lambda: rows(b'<row><c r="XFD1"/></row>' * 99_999), "limit of"),
}


def check_capped(path):
    """Run `kula check` with its memory and CPU time capped, on Linux or macOS."""
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [sys.executable, "-m", "kula_log", "check", str(path)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)


def main(*names):
    import os

    with tempfile.TemporaryDirectory() as folder:
        for name in names or QUICK | SLOW:
            make, words = (QUICK | SLOW)[name]
            Path(folder, name).write_bytes(make())
            before = sum(os.times()[2:4])
            done = check_capped(Path(folder, name))
            verdict = "refused" if words in done.stdout else done.stdout[-200:] + done.stderr[-200:]
            print(f"{name}: {sum(os.times()[2:4]) - before:.1f} CPU-seconds, {verdict}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
