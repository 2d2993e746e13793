"""Finding and reading people.toml, which gives the other names that people go by in the logs."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from engine.limits import MAX_NAME
from engine.problems import KulaError, UnreadableError
from engine.words import fold, quote
from kula_log.formats.files import StrPath
from kula_log.formats.rule_files import parse_toml
from kula_log.formats.text import whole_text

FILE_NAME: Final = "people.toml"
_MOST_BYTES: Final = 256 << 10
_HOW: Final = 'Give each person one line, with every name in quotes: "Mary Ann" = ["Mary", "MA"].'

Aliases = Mapping[str, str]  # a person's name, by each folded name that they go by


def places(logs: Iterable[StrPath]) -> list[Path]:
    """Return where these logs' alias files may be: beside them, and in every folder above."""
    folders = {Path(os.path.realpath(folder)) for folder in set(map(os.path.dirname, logs))}
    return sorted({each / FILE_NAME for folder in folders for each in (folder, *folder.parents)})


def read_texts(files: Iterable[Path]) -> dict[Path, str]:
    """Return the text of those files that exist."""
    texts = {}
    for file in filter(os.path.isfile, files):
        try:
            with file.open("rb") as stream:
                texts[file] = whole_text(stream, _MOST_BYTES)
        except OSError as error:
            raise _fault(file, None, f"{error.strerror}.") from None
        except UnreadableError as error:
            raise _fault(file, None, str(error)) from None
    return texts


def parse_aliases(texts: Mapping[Path, str]) -> Aliases:
    """Join these files into one list, in which a person's own name stands too."""
    aliases: dict[str, str] = {}
    claimed_at: dict[str, Path] = {}
    for file, text in sorted(texts.items()):
        for person, others in _entries(file, text).items():
            for name in (person, *others):
                owner = aliases.setdefault(fold(name), person)
                first = claimed_at.setdefault(fold(name), file)
                if fold(owner) != fold(person):
                    elsewhere = "" if first == file else f" (in {first})"
                    both = f"{quote(owner)}{elsewhere} and {quote(person)}"
                    cause = f"{quote(name)} is claimed by both {both}. Keep one."
                    raise _fault(file, _line_of(person, text), cause)
    return {name: aliases[fold(person)] for name, person in aliases.items()}


def _entries(file: Path, text: str) -> dict[str, list[str]]:
    try:
        parsed = parse_toml(text)
    except (tomllib.TOMLDecodeError, UnreadableError) as error:
        place = re.search(r"\(at line (\d+),", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        raise _fault(file, line, f"{str(error).removesuffix('.')}. {_HOW}") from None
    entries: dict[str, list[str]] = {}
    for person, value in parsed.items():
        others = [value] if isinstance(value, str) and "," not in value else value
        if not isinstance(others, list) or not all(isinstance(name, str) for name in others):
            cause = f"{quote(person)} needs a list of names. {_HOW}"
            raise _fault(file, _line_of(person, text), cause)
        if not all(0 < len(fold(name)) <= MAX_NAME for name in (person, *others)):
            cause = f"A name has 1 to {MAX_NAME} characters."
            raise _fault(file, _line_of(person, text), cause)
        entries.setdefault(" ".join(person.split()), []).extend(others)
    return entries


def _line_of(person: str, text: str) -> int | None:
    for number, line in enumerate(text.split("\n"), 1):
        if fold(line.partition("=")[0]).strip("\"'“”[]") == fold(person).strip("'"):
            return number
    return None


def _fault(file: Path, line: int | None, cause: str) -> KulaError:
    return KulaError(f"{file}{f':{line}' if line else ''}: error unreadable: {cause}")
