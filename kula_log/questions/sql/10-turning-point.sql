-- When do players turn from building income to buying prestige?
--
-- Growth is what is paid to explore and to build. Spending is counted only in logs that state
-- some such payment.

WITH spending AS MATERIALIZED (
    SELECT game_id, cohort, min(turn) FILTER (spent_on_kula > spent_on_growth) AS kula_first
    FROM chosen JOIN turn_totals USING (game_id)
    GROUP BY game_id, cohort
    HAVING sum(spent_on_growth) > 0
),
habits AS MATERIALIZED (
    SELECT cohort, won, sum(first_gift_turn) AS first_gifts, count(first_gift_turn) AS givers,
        sum(last_build_turn) AS last_builds, count(last_build_turn) AS builders
    FROM players JOIN chosen USING (game_id)
    WHERE status = 'finished'
    GROUP BY game, cohort, won
)

-- part (turn): The turning point
-- A player who never gave, or never built, is not in that figure.
SELECT cohort, 1 AS place, 'Kula first outspends growth' AS label, kula_first AS amount, 1 AS out_of
FROM spending
UNION ALL SELECT cohort, 2, 'First gift, winner', first_gifts, givers FROM habits WHERE won
UNION ALL SELECT cohort, 3, 'First gift, others', first_gifts, givers FROM habits WHERE NOT won
UNION ALL SELECT cohort, 4, 'Last piece built, winner', last_builds, builders FROM habits WHERE won
UNION ALL SELECT cohort, 5, 'Last piece built, others', last_builds, builders
FROM habits WHERE NOT won;

-- part (share of spending): Spent on kula rather than growth, by turn
SELECT cohort, turn, spent_on_kula AS amount, spent_on_kula + spent_on_growth AS out_of
FROM spending JOIN turn_totals USING (game_id)
WHERE turn > 0;
