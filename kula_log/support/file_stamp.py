"""Telling that a file has changed, without reading it."""

import os
from typing import NamedTuple, Self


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
