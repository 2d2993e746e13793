-- When do players turn from building income to buying prestige?
--
-- Growth is what is paid to explore and to build. Spending is counted only in logs that state
-- some such payment.
--
-- answer: spending on kula first passed spending on growth in turn {Kula first outspends growth}
--   on average, where it ever did
-- else: it takes logs of every move, in which kula outspends what is paid to explore and build, to
--   find the turning point
-- answer: winners first gave in turn {First gift, winner} and the others in turn {First gift,
--   others}, on average

WITH spending AS MATERIALIZED (
    SELECT game_id, cohort,
        min(turn) FILTER (spent_on_kula > spent_on_growth AND NOT partial) AS kula_first
    FROM whole_turns
    GROUP BY game_id, cohort
    HAVING sum(spent_on_growth) > 0
),
habits AS MATERIALIZED (
    SELECT cohort, won, sum(first_gift_turn) AS first_gifts, count(first_gift_turn) AS givers,
        sum(last_build_turn) AS last_builds, count(last_build_turn) AS builders
    FROM players JOIN chosen USING (game_id)
    WHERE status = 'finished' AND NOT partial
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
FROM whole_turns
WHERE turn > 0 AND game_id IN (SELECT game_id FROM spending);
