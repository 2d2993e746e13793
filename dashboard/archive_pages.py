"""What the archive's pages share: the filters, and answers kept until the archive changes."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from msgspec.structs import replace
from streamlit.delta_generator import DeltaGenerator

from dashboard import page_state, widgets
from engine.words import count
from kula_log.analysis.groups import rule_set_names
from kula_log.questions.filters import INCLUDABLE, Filters
from kula_log.questions.game_search import Choices, choices, count_under, left_out
from kula_log.support.file_stamp import FileStamp, file_stamp
from kula_log.support.text import printable

if TYPE_CHECKING:
    from kula_log.archive import Archive

T = TypeVar("T")


def looked_up(look: Callable[..., T], archive: "Archive", *arguments: Hashable) -> T:
    """Return `look(archive, *arguments)`, which every rerun of a page would otherwise repeat."""
    found: T = _kept(look, archive.path, file_stamp(archive.path), arguments)
    return found


def opened() -> tuple["Archive", Choices]:
    """Return the archive and what it can be filtered by. If it is empty, say so and stop."""
    archive = page_state.archive()
    offered = looked_up(choices, archive)
    with st.container():
        _say_what_counts(archive)
    if not offered.games:
        widgets.empty("There are no games here yet.", "open", "Upload or paste a log")
    return archive, offered


def filter_boxes(offered: Choices, places: Sequence[DeltaGenerator]) -> Filters:
    """Put a box for each filter in one of four places."""
    called = rule_set_names(offered.rulesets)
    return Filters(
        rulesets=pick(places[0], "Rule set (any of)", offered.rulesets, lambda r: called.get(r, r)),
        player_counts=pick(places[1], "Seats (any of)", offered.player_counts),
        origins=pick(places[2], "Origin (any of)", offered.origins),
        tags=pick(
            places[3], "Tag (all of)", offered.tags, lambda tag: ": ".join(filter(None, tag))
        ),
    )


def counting_boxes(offered: Choices, places: Sequence[DeltaGenerator]) -> Filters:
    """Put the `filter_boxes` in four places, and in a fifth what else an answer may count."""
    filters = filter_boxes(offered, places)
    include = places[4].multiselect(
        "Also count",
        INCLUDABLE,
        placeholder="Only whole games",
        key="include",
        persist_state="session",
    )
    return replace(filters, include=tuple(include))


def pick(
    place: DeltaGenerator, label: str, options: Sequence[T], name: Callable[[T], str] = str
) -> tuple[T, ...]:
    """Offer a choice of several. It is the same choice on every page that has this label."""
    return tuple(
        place.multiselect(
            label,
            options,
            format_func=lambda option: printable(name(option)),
            placeholder="No filter",
            key=f"filter-{label}",
            persist_state="session",
        )
    )


def _say_what_counts(archive: "Archive") -> None:
    """Name the ways in which the archive's games are not simply those of the opened logs."""
    if reasons := looked_up(left_out, archive):
        widgets.problems(reasons, f"This page leaves out {count(len(reasons), 'log')}.")
    library = page_state.library()
    if library.named_archive and library.uploads.logs:
        st.caption("Uploaded and pasted games are not in this archive, and are not counted here.")
    elif uploaded := looked_up(count_under, archive, library.uploads.folder):
        games = count(uploaded, "uploaded or pasted game")
        st.caption(f"This page also counts {games}. The Open page can remove uploads.")


@lru_cache(maxsize=64)
def _kept(
    look: Callable[..., Any], path: Path, _: FileStamp | None, arguments: tuple[Any, ...]
) -> Any:
    from kula_log.archive import Archive

    return look(Archive(path), *arguments)
