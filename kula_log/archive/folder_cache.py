"""Keeping a folder's archive between runs, so that its logs need not all be read again.

Nobody queries the kept file. Each run unpacks a copy of its own, and packs that back if indexing
changed it. So runs need no lock, and gzip's checksum finds any damage before a query could.
"""

import gzip
import os
import shutil
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Final

from platformdirs import user_cache_path

from engine.problems import KulaError
from kula_log.archive.connections import reading
from kula_log.archive.indexing import index, is_current
from kula_log.archive.schema import MOST_IN_ORDER
from kula_log.support.files import atomic_write, file_stamp
from kula_log.support.workers import Progress

MOST_KEPT: Final = 10
DAYS_KEPT: Final = 30  # since it was last used
_SUFFIX: Final = ".kula-cache"


def index_with_cache(
    archive: Path,
    paths: Sequence[Path],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Make `archive` anew, with the games of these paths. The work is kept if one is a folder."""
    kept = _place_for(paths) if any(map(os.path.isdir, paths)) else None
    if not (kept and _unpack(kept, archive, paths)):
        archive.unlink(missing_ok=True)
    before = file_stamp(archive)
    index(archive, paths, only=True, jobs=jobs, progress=progress)
    if kept:
        with suppress(OSError, KulaError):
            if file_stamp(archive) != before:
                _pack(archive, kept)
            os.utime(kept)
            _clear_old(kept.parent)


def _place_for(paths: Sequence[Path]) -> Path | None:
    """Return the cache's file for these paths, or None if there can be no private folder for it."""
    try:
        folder = Path(os.environ.get("KULA_CACHE_DIR") or user_cache_path("kula-log"), "archives")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except (OSError, RuntimeError):  # the latter if the user has no home
        return None
    # An installation from git may score differently under the same version number.
    top = Path(__file__).parents[2]
    code = (file for name in ("engine", "kula_log") for file in (top / name).rglob("*.py"))
    key = sorted(map(os.path.realpath, paths)), list(map(file_stamp, sorted(code)))
    return folder / (sha256(ascii(key).encode()).hexdigest()[:24] + _SUFFIX)


def _unpack(kept: Path, archive: Path, paths: Sequence[Path]) -> bool:
    """Copy the kept archive out, and return whether to go on from it."""
    try:
        with gzip.open(kept) as packed, archive.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        with reading(archive) as db:
            ((games,),) = db.execute("SELECT count(*) FROM games").fetchall()
        # A small archive has its rows in the order of the logs, which an update would upset.
        return games > MOST_IN_ORDER or is_current(archive, paths, only=True)
    except (OSError, EOFError, zlib.error, KulaError):
        return False


def _pack(archive: Path, kept: Path) -> None:
    with atomic_write(kept) as scratch:
        scratch.touch(0o600)
        with archive.open("rb") as unpacked, gzip.open(scratch, "wb", compresslevel=0) as packed:
            shutil.copyfileobj(unpacked, packed)


def _clear_old(folder: Path) -> None:
    """Delete all but the latest. The pattern takes in what a killed run left half written."""
    used = {file: file.stat().st_mtime for file in folder.glob(f"*{_SUFFIX}*")}
    for place, file in enumerate(sorted(used, key=used.__getitem__, reverse=True)):
        if place >= MOST_KEPT or time.time() - used[file] > DAYS_KEPT * 24 * 3600:
            file.unlink()
