"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.problems import KulaError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden scratch path, which takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise KulaError(f"{path}: cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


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
