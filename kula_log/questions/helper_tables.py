"""The tables that a question's SQL may use beside `chosen`. docs/questions.md lists them."""

import re
from typing import Final

from engine.reasons import NOTE_CLAUSES, REASONS
from kula_log.archive.sql_literals import expression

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
            true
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

# The note's clauses by their occasion and whom they pay, as in engine/scoring.py.
_PAYS: Final = {
    ("gift", "giver"): ("gift", "gift_large", "gift_bought", "gift_kahuna"),
    ("gift", "recipient"): ("gift_value", "gift_value_kahuna", "held"),
    ("return", "giver"): ("return", "return_higher", "return_bought", "return_kahuna"),
    ("return", "recipient"): ("answered", "answered_large", "return_value", "return_value_kahuna"),
}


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
    on, to = next(paying for paying, reasons in _PAYS.items() if reason in reasons)
    kahuna = reason.endswith("_kahuna")
    needs = [
        reason,
        *(["returns"] if on == "return" else []),
        *(["kahuna_limit"] if kahuna else []),
    ]
    words = expression(REASONS[reason])
    return f"            ('{reason}', {words}, '{on}', '{to}', {str(kahuna).lower()}, {needs})"
