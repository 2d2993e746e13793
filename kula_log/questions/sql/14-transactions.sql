-- How many separate transactions does a turn take?
--
-- An action is an explore, a delivery, a gift, a return, an enhancement, a discard, a build or
-- an adjustment. All players are added together, and the opening is left out.
--
-- answer: a turn took {Bookkeeping: Actions|actions} on average
-- else: it takes a turn whose moves were all recorded
-- answer: it made {Changes to points and resources|changes to points and resources}

WITH played AS MATERIALIZED (
    SELECT game, cohort, partial, turn, ledger_rows, explores, deliveries, gifts, returns,
        enhancements, builds, adjustments, discarded,
        explores + deliveries + gifts + returns + enhancements + builds + adjustments
            + coalesce(discarded, 0) AS actions
    FROM whole_turns
    LEFT JOIN (SELECT game_id, turn, count(*) AS discarded FROM discards GROUP BY ALL)
        USING (game_id, turn)
    WHERE turn > 0
),
totals AS MATERIALIZED (
    SELECT cohort, count(*) AS turns, sum(actions) AS actions,
        max(actions) FILTER (NOT partial) AS busiest,
        sum(ledger_rows) AS changes, count(ledger_rows) AS turns_with_changes,
        sum(explores) AS explores, sum(deliveries) AS deliveries,
        sum(gifts) AS gifts, sum(returns) AS returns, sum(enhancements) AS enhancements,
        sum(builds) AS builds, sum(adjustments) AS adjustments,
        coalesce(sum(discarded), 0) AS discarded
    FROM played
    GROUP BY game, cohort
)

-- part (number in a turn): Bookkeeping
-- Each scoring clause, payment and piece of income is one change.
SELECT cohort, 1 AS place, 'Actions' AS label, actions AS amount, turns AS out_of FROM totals
UNION ALL SELECT cohort, 2, 'Actions in the busiest turn', busiest, 1 FROM totals
UNION ALL SELECT cohort, 3, 'Changes to points and resources', changes, turns_with_changes FROM totals;

-- part (number in a turn): Actions by kind
SELECT cohort, 1 AS place, 'Explores' AS label, explores AS amount, turns AS out_of FROM totals
UNION ALL SELECT cohort, 2, 'Deliveries', deliveries, turns FROM totals
UNION ALL SELECT cohort, 3, 'Gifts', gifts, turns FROM totals
UNION ALL SELECT cohort, 4, 'Returns', returns, turns FROM totals
WHERE cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'returns')
UNION ALL SELECT cohort, 5, 'Enhancements', enhancements, turns FROM totals
UNION ALL SELECT cohort, 6, 'Builds', builds, turns FROM totals
UNION ALL SELECT cohort, 7, 'Adjustments', adjustments, turns FROM totals
UNION ALL SELECT cohort, 8, 'Discards', discarded, turns FROM totals
QUALIFY sum(discarded) OVER (PARTITION BY cohort) > 0;

-- part (actions): Actions, by turn
SELECT cohort, turn, actions AS amount FROM played;
