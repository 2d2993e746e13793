"""A question and its filters as one query, which any DuckDB client can run as it is."""

from textwrap import fill, indent
from typing import Final

from msgspec import structs

from engine.problems import UsageError
from kula_log.archive.sql_literals import expression
from kula_log.questions.filters import Filters, where
from kula_log.questions.helper_tables import helper_tables
from kula_log.questions.question_files import Part, Question

_QUERY: Final = """\
{heading}
WITH matching AS NOT MATERIALIZED (
    SELECT * REPLACE (coalesce(bots, '') AS bots, coalesce(model, '') AS model)
    FROM {games}
    {where}
),
-- A cohort is a group of like games. No figure mixes two cohorts.
cohorts AS MATERIALIZED (
    SELECT {group},
        count(*) AS cohort_games, min(game_id) AS example,
        row_number() OVER (ORDER BY count(*) DESC, min(game_id)) AS cohort
    FROM matching
    GROUP BY {group}
),
chosen AS MATERIALIZED (
    SELECT cohort, cohort_games, row_number() OVER () AS game,
        matching.* EXCLUDE (title, origin, ruleset, bots, model, winners, other_winners, path),
        {known}
    FROM matching JOIN cohorts USING ({group})
    -- Scores do not explain a result if the log states another winner.
    LEFT JOIN (
        SELECT game_id, true AS contradicted FROM problems WHERE code = 'other-winner'
    ) USING (game_id){partial_logs}
),{helpers}
-- Games are the independent observations, so each gives at most one row to each figure.
observations AS (
{parts}
    -- The columns that a part may leave out.
    UNION ALL BY NAME
    SELECT NULL::INT AS place, NULL::VARCHAR AS label, NULL::INT AS turn,
        NULL::DOUBLE AS amount, NULL::DOUBLE AS out_of, NULL::BIGINT AS among,
        NULL::BOOL AS skewed
    WHERE false
),
sums AS (
    SELECT cohort, part, place, label, turn,
        coalesce(max(among), count(*)) AS n, count(out_of) > 0 AS is_ratio, min(amount) AS smallest,
        count(among) > 0 AS is_among, count_if(skewed) > 0 AS is_skewed,
        sum(amount) AS x, coalesce(sum(out_of), n) AS w, sum(amount * amount) AS xx,
        coalesce(sum(amount * out_of), x) AS xw, coalesce(sum(out_of * out_of), n) AS ww
    FROM observations
    WHERE amount <> 0 OR (amount = 0 AND out_of IS DISTINCT FROM 0)
    GROUP BY cohort, part, place, label, turn
)
-- The standard error of a value is deviation / sqrt(games), for a mean and a ratio alike.
SELECT {group}, cohort_games,
    [
{titles}
    ][part] AS part,
    place, label, turn, n AS games, x / w AS value,
    CASE WHEN n > 1 THEN sqrt(greatest(xx - 2 * value * xw + value * value * ww, 0) / (n - 1))
        * n / abs(w) END AS deviation,
    is_ratio, smallest, is_among, is_skewed
FROM sums JOIN cohorts USING (cohort)
WHERE w <> 0
ORDER BY cohort, sums.part, turn, place, value DESC, label"""

_ALL_KNOWN: Final = """true AS gapless, true AS has_moves, winners IS NOT NULL AS has_winner,
        has_winner AND contradicted IS NULL AS has_scores, has_scores AS has_race"""
# Planning this takes longer than answering for a season, so it is there only when it is needed.
_PARTLY_KNOWN: Final = """coalesce(gapless, NOT partial) AS gapless,
        coalesce(has_moves, NOT partial) AS has_moves,
        winners IS NOT NULL AND (winner_basis IS NOT NULL OR coalesce(ranked, true)) AS has_winner,
        has_winner AND contradicted IS NULL AS has_scores,
        has_scores AND coalesce(has_race, NOT partial) AS has_race"""
_PARTIAL_LOGS: Final = """
    -- What each partial log knows. A score sheet has totals for its turns, but no moves.
    LEFT JOIN (
        SELECT game_id, count(ledger_rows) = count(*) AS gapless,
            count(deliveries) = count(*) AS has_moves,
            count(winner_rank) > 0 AS ranked,
            count(deliveries) = 0 AND min(turn) <= 1 AND count(winner_rank) = count(*) AS has_race
        FROM turn_totals
        WHERE game_id IN (SELECT game_id FROM matching WHERE partial)
        GROUP BY game_id
    ) USING (game_id)"""


def filters_for(question: Question, filters: Filters) -> Filters:
    """Return the filters as this question takes them, or refuse them if it needs a person."""
    if question.follows_person and not filters.people:
        raise UsageError(f"Say whom to follow, as in: kula ask {question.name} --person Ana")
    by_rules = filters.rulesets or filters.rules_names or (filters.by and not filters.by_tag)
    return structs.replace(filters, pools_rules=question.about_people and not by_rules)


def question_sql(question: Question, filters: Filters) -> str:
    """Return the query: a row for each figure of each group of like games."""
    filters = filters_for(question, filters)
    parts = "\nUNION ALL BY NAME\n".join(
        _part_sql(number, part) for number, part in enumerate(question.parts, 1)
    )
    body = f"{question.shared_sql}\n{parts}".lstrip()
    partial = "partial" in filters.include
    helpers = helper_tables(body)
    if question.follows_person:
        helpers += f"\nfollowed AS (SELECT person_of({expression(filters.people[0])})),"
    return _QUERY.format(
        heading="\n--\n".join(_comment(text) for text in (question.title, question.note) if text),
        where=where([*filters.soundness(), *filters.conditions()], "    "),
        games=filters.games(),
        group=filters.group_columns(),
        known=_PARTLY_KNOWN if partial else _ALL_KNOWN,
        partial_logs=_PARTIAL_LOGS if partial else "",
        helpers=helpers,
        parts=indent(body, "    "),
        titles=",\n".join(f"        {expression(part.title)}" for part in question.parts),
    )


def _part_sql(number: int, part: Part) -> str:
    heading = _comment(f"{part.title} ({part.unit}). {part.note}")
    # Named, so that a part without them is an error and not an empty answer.
    columns = f"{number} AS part, cohort, amount, * EXCLUDE (cohort, amount)"
    return f"{heading}\nSELECT {columns} FROM (\n{indent(part.sql, '    ')}\n)"


def _comment(text: str) -> str:
    return fill(text, 92, initial_indent="-- ", subsequent_indent="-- ")
