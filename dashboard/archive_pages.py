"""What the archive's pages share: the filters, the list of games, and the answer to a question."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, TypeVar

import streamlit as st
from msgspec.structs import replace
from streamlit.delta_generator import DeltaGenerator

from dashboard import document_view, page_state, widgets
from dashboard.choice_boxes import any_of
from engine.words import count
from kula_log.analysis.groups import rule_set_names
from kula_log.archive import Archive
from kula_log.questions.answers import Answer
from kula_log.questions.filters import INCLUDABLE, Filters
from kula_log.questions.game_search import (
    Choices,
    Search,
    choices,
    count_under,
    find_games,
    left_out,
)
from kula_log.questions.groups import group_names
from kula_log.render.document import Remark
from kula_log.reports.answer_chart import GROUP_COLOURS
from kula_log.reports.answers import answer_blocks, cautions, counted
from kula_log.support.files import FileStamp, file_stamp

T = TypeVar("T")
GAMES_AT_ONCE: Final = 200
_COLUMNS: Final = {
    "title": st.column_config.TextColumn("Title", width=220),
    "date": st.column_config.DateColumn("Date", format="YYYY-MM-DD", width=95),
    "origin": "Origin",
    "players": "Players",
    "winners": st.column_config.Column(
        "Winners", help="In brackets is whoever wins under other plausible multiplier brackets"
    ),
    "status": st.column_config.TextColumn("Status", width=125),
    "turns": "Turns",
    "warnings": "Warnings",
    "hints": st.column_config.Column("Hints", help="Lines that may have been misread"),
    "ruleset": st.column_config.TextColumn("Rule set", width=170),
    "tags": st.column_config.TextColumn("Tags", width=130),
    "file": "File",
    "game_id": "Id",
}


def looked_up(look: Callable[..., T], archive: Archive, *arguments: Hashable) -> T:
    """Return `look(archive, *arguments)`, which every rerun of a page would otherwise repeat."""
    found: T = _kept(look, archive.path, file_stamp(archive.path), arguments)
    return found


def opened() -> tuple[Archive, Choices]:
    """Return the archive and what it can be filtered by. If it is empty, say so and stop."""
    # Before anything else: the filters that came with the click may no longer list its game.
    if clicked := widgets.take_click("games"):
        page_state.open_archived(clicked["game_id"])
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
    with places[4]:
        include = any_of("Also count", INCLUDABLE, "include", placeholder="Only whole games")
    return replace(filters, include=include)


def pick(
    place: DeltaGenerator,
    label: str,
    options: Iterable[T],
    name: Callable[[T], str] = str,
    if_gone: Callable[[T], T] = lambda option: option,
) -> tuple[T, ...]:
    """Offer a filter, the same on every page with this label. It holds even if no game has it."""
    with place:
        key = f"filter-{label}"
        return any_of(label, options, key, name, if_gone=if_gone, placeholder="No filter")


def list_games(archive: Archive, search: Search, offset: int = 0) -> None:
    """Show `GAMES_AT_ONCE` of the games that match, with a download of them all."""
    found = looked_up(find_games, archive, search, GAMES_AT_ONCE, offset)
    called = rule_set_names([*looked_up(choices, archive).rulesets, *found["ruleset"]])
    widgets.table(
        found.with_columns(found["ruleset"].replace(called)),
        "games",
        pick=True,
        csv=lambda: widgets.as_csv(find_games(archive, search)),
        column_config=_COLUMNS,
        height=min(found.height + 1, 13) * 35 + 3,
    )


def _say_what_counts(archive: Archive) -> None:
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
    return look(Archive(path), *arguments)


def show_answer(whole: Answer, name: str, compare_at: str) -> None:
    """Show an answer that has at least one group.

    `name` is unique on the page, and `compare_at` says where to split the games by a tag.
    """
    census, names = whole.census, group_names(whole.census.groups)
    shown = whole
    if len(census.groups) > 1:
        most = len(GROUP_COLOURS)
        usual = census.ranked()[:most] if whole.filters.by else census.foremost(most).groups
        charted = any_of(
            f"Groups to chart, of {len(census.groups):,}",
            census.groups,
            f"groups-{name}",
            lambda group: f"{names[group].short} ({census.groups[group]:,})",
            usual=usual,
            max_selections=most,
            placeholder="The main groups",
        )
        shown = replace(whole.only(charted or usual), comparisons=whole.comparisons)

    games = [*counted(census)]
    if census.pooled_tags:
        games.append(Remark(f"To keep them apart, use {compare_at}."))
    blocks = answer_blocks(shown, name, games)
    document_view.show([*blocks, *map(Remark, cautions(shown.census, shown.sections))])
