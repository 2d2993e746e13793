"""An answer on a page: its sentences, its charts and its cautions."""

from msgspec.structs import replace

from dashboard import document_view
from dashboard.choice_boxes import any_of
from kula_log.questions.answers import Answer
from kula_log.questions.groups import group_names
from kula_log.render.document import Remark
from kula_log.reports.answer_chart import GROUP_COLOURS
from kula_log.reports.answers import answer_blocks, cautions, counted


def show(whole: Answer, name: str, compare_at: str) -> None:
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
