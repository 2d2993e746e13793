"""What the archive's pages share: the filters, and answers kept until the archive changes."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from streamlit.delta_generator import DeltaGenerator

from dashboard import page_state, widgets
from kula_log.questions.filters import Filters
from kula_log.questions.game_search import Choices, choices
from kula_log.support.escaping import printable

if TYPE_CHECKING:
    from kula_log.archive import Archive

T = TypeVar("T")


def looked_up(look: Callable[..., T], archive: "Archive", *arguments: Hashable) -> T:
    """Return `look(archive, *arguments)`, which every rerun of a page would otherwise repeat."""
    file = archive.path.stat()
    version = (archive.path, file.st_mtime_ns, file.st_size, file.st_ino)
    found: T = _kept(look, version, arguments)
    return found


def opened() -> tuple["Archive", Choices]:
    """Return the archive and what it can be filtered by. If it is empty, say so and stop."""
    archive = page_state.archive()
    offered = looked_up(choices, archive)
    if not offered.games:
        widgets.empty("There are no games here yet.", "open", "Upload or paste a log")
    return archive, offered


def filter_boxes(offered: Choices, places: Sequence[DeltaGenerator]) -> Filters:
    """Put a box for each filter in one of four places."""
    return Filters(
        rulesets=pick(places[0], "Rule set", offered.rulesets),
        player_counts=pick(places[1], "Player count", offered.player_counts),
        origins=pick(places[2], "Origin", offered.origins),
        tags=pick(places[3], "Tag", offered.tags, lambda tag: ": ".join(filter(None, tag))),
    )


def pick(
    place: DeltaGenerator, label: str, options: Sequence[T], name: Callable[[T], str] = str
) -> tuple[T, ...]:
    """Offer a choice of several. It is the same choice on every page that has this label."""
    return tuple(
        place.multiselect(
            label,
            options,
            format_func=lambda option: printable(name(option)),
            placeholder="Any",
            key=f"filter-{label}",
            persist_state="session",
        )
    )


@lru_cache(maxsize=64)
def _kept(look: Callable[..., Any], version: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    from kula_log.archive import Archive

    return look(Archive(version[0]), *arguments)
