"""A question, its filters and its helper tables, as one query for any DuckDB client."""

import re
from textwrap import fill, indent
from typing import Final

from msgspec import structs

from engine.journal import NOTE_CLAUSES, REASONS
from engine.payouts import SCORERS, clauses_paying
from engine.problems import UsageError
from kula_log.archive.sql_literals import expression
from kula_log.questions.filters import Filters, where
from kula_log.questions.question_files import Part, Question

_RULES_OFF: Final = """
-- The rules that a cohort has turned off or set to 0.
rules_off AS (
    SELECT cohort, setting FROM cohorts JOIN settings ON game_id = example
    WHERE scope = 'rules' AND number = 0
),"""

_WHOLE_TURNS: Final = """
-- The turns whose moves were all recorded, without the one in which an unfinished log stops.
whole_turns AS NOT MATERIALIZED (
    SELECT * FROM chosen JOIN turn_totals USING (game_id)
    WHERE deliveries IS NOT NULL AND (status = 'finished' OR turn < turns OR game_id IN (
        SELECT game_id FROM chosen JOIN events USING (game_id)
        WHERE status <> 'finished' AND type = 'rot' AND turn = turns
    ))
),"""

_DISCARDS: Final = """
discards AS (SELECT game_id, seq, turn FROM events WHERE type = 'discard'),"""

# A game's own clauses are among its settings, as clauses.NAME.KEY, and are alike in a cohort.
_REASONS: Final = """
cohort_rules AS MATERIALIZED (
    SELECT cohort, setting, value, number FROM cohorts JOIN settings ON game_id = example
    WHERE scope = 'rules'
),
-- The reasons that a cohort's ledger can give: those of every game, and its own clauses.
reasons AS MATERIALIZED (
    SELECT * REPLACE (
        if(own AND count(*) OVER (PARTITION BY cohort, words) > 1,
            words || ' (' || reason || ')', words) AS words
    )
    FROM (
        SELECT cohort, reason, words, false AS own, occasion, paid_to, asks_kahuna, [] AS amounts,
            paid_to IS NOT NULL AND NOT coalesce(list_has_any(turned_off, needs), false) AS can_fire
        FROM (
            SELECT cohort, flatten(list(
                if(setting = 'off', string_split(value, ' '), [replace(setting, 'points.', '')])
            ) FILTER (setting = 'off' OR number = 0)) AS turned_off
            FROM cohort_rules GROUP BY cohort
        ), (VALUES
{built_in}
        ) AS built_in (reason, words, occasion, paid_to, asks_kahuna, needs)
        UNION ALL
        SELECT cohort, reason, coalesce(min(if(key = 'about', value, NULL)), reason), true,
            min(if(key = 'on', value, NULL)), min(if(key = 'to', value, NULL)),
            bool_or(key <> 'about' AND value LIKE '%kahuna%'),
            list({{track: key, takes: value LIKE '-%'}})
                FILTER (key IN ('prestige', 'vp', 'fish', 'shells')),
            -- One that only forbids a move or ends the game leaves no trace in the ledger.
            bool_or(key IN ('prestige', 'vp', 'fish', 'shells'))
                OR NOT bool_or(key IN ('forbid', 'ends'))
        FROM (
            SELECT cohort, split_part(setting, '.', 2) AS reason,
                split_part(setting, '.', 3) AS key, value
            FROM cohort_rules WHERE setting LIKE 'clauses.%'
        )
        GROUP BY cohort, reason
    )
),"""

_CLAUSES: Final = """
clauses AS (SELECT reason, min(words) AS words FROM reasons GROUP BY reason),"""


def helper_tables(body: str) -> str:
    """Return those that `body` uses, each to go in a WITH clause and followed by a comma."""
    words = set(re.findall(r"\w+", re.sub(r"--.*", "", body).lower()))
    if "clauses" in words:
        words.add("reasons")
    helpers = {
        "rules_off": _RULES_OFF,
        "whole_turns": _WHOLE_TURNS,
        "discards": _DISCARDS,
        "reasons": _REASONS.format(built_in=",\n".join(map(_built_in, REASONS))),
        "clauses": _CLAUSES,
    }
    return "".join(sql for name, sql in helpers.items() if name in words)


def _built_in(reason: str) -> str:
    """Return a reason's row. A clause `needs` these not to be turned off or set to 0."""
    if reason not in NOTE_CLAUSES:
        occasion = "'discard'" if reason == "discard" else "NULL"
        return (
            f"            ('{reason}', {expression(REASONS[reason])}, {occasion}, NULL, false, [])"
        )
    on, to = next(payee for payee in SCORERS if reason in clauses_paying(*payee))
    kahuna = reason.endswith("_kahuna")
    needs = [
        reason,
        *(["returns"] if on == "return" else []),
        *(["kahuna_limit"] if kahuna else []),
    ]
    words = expression(REASONS[reason])
    return f"            ('{reason}', {words}, '{on}', '{to}', {str(kahuna).lower()}, {needs})"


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
