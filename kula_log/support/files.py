"""Files on disk: writing one whole or not at all, telling that it changed, finding the samples."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple, Self

from engine.problems import KulaError

_SCRATCH: Final = re.compile(r"\..+\.([0-9]{1,9})-[0-9a-f]{8}\.part")  # with its process id


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a hidden scratch path, which takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_once(path.parent)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        take_after(scratch, path)
        scratch.replace(path)
    except OSError as error:
        raise KulaError(f"{path}: cannot be written: {cause_of(error)}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def remove_abandoned(folder: Path) -> None:
    """Remove the scratch files of processes that were killed."""
    for path in folder.glob(".*.part"):
        if named := _SCRATCH.fullmatch(path.name):
            import psutil  # slow to import, and seldom needed

            if not psutil.pid_exists(int(named[1])):
                with suppress(OSError):
                    path.unlink()


# Listing a folder for each of the many files that are written into it would take too long.
_remove_abandoned_once = cache(remove_abandoned)


def take_after(new: Path, old: Path) -> None:
    """Give a file the owner and permissions of the one that it replaces, as far as we may."""
    with suppress(OSError):
        shutil.copymode(old, new)
    share_owner(new, old)


def share_owner(new: Path, old: Path) -> None:
    """Keep root from taking a user's files away. Anyone else can keep at least the group."""
    if hasattr(os, "chown"):  # Windows has none
        with suppress(OSError):
            status = old.stat()
            os.chown(new, -1, status.st_gid, follow_symlinks=False)
            os.chown(new, status.st_uid, -1, follow_symlinks=False)


def cause_of(error: OSError) -> str:
    """Return why the system refused. Windows denies access to a file that is merely in use."""
    cause = error.strerror or str(error)
    if isinstance(error, PermissionError):
        return f"{cause}. If another program has it open, close it there"
    return cause


def require_not_input(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read, under any of its names, even by force."""
    if not out.exists():
        return
    for given in inputs:
        with suppress(OSError):  # an input that is not there cannot be lost
            if out.samefile(given):
                raise KulaError(f"{out} is the input itself. Give the result another name.")


def require_room(paths: Iterable[Path], *, force: bool) -> None:
    """Refuse, before any work is done, a file that would be lost or could not be written."""
    folders: set[Path] = set()
    for path in paths:
        if path.parent not in folders:
            folders.add(path.parent)
            nearest = next((folder for folder in path.parents if folder.exists()), None)
            if nearest is not None and not nearest.is_dir():
                raise KulaError(f"{nearest} is a file, where a folder is needed. Name another.")
        if path.is_dir():
            raise KulaError(f"{path} is a folder, where a file is needed. Name another.")
        if not force and path.exists():
            raise KulaError(f"{path} already exists. Add --force to overwrite it.")


class FileStamp(NamedTuple):
    """What the system says of a file. Two stamps of one file differ if it was written between."""

    size: int
    modified: int  # nanoseconds
    changed: int  # catches an edit after which the modification time was put back
    inode: int  # catches an editor that saves by putting a new file in its place

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    def __str__(self) -> str:
        """Return the form that archives store."""
        return " ".join(map(str, self))


def file_stamp(path: str | os.PathLike[str]) -> FileStamp | None:
    """Return a file's stamp, or None if it is gone or out of reach."""
    try:
        return FileStamp.of(os.stat(path))  # noqa: PTH116 (a Path for each of many files is slow)
    except OSError:
        return None


def samples_folder() -> Path:
    """Return the samples inside the installed package, or those of a checkout."""
    package = Path(__file__).parent.parent
    bundled = package / "sample_logs"
    return bundled if bundled.is_dir() else package.parent / "sample_logs"
