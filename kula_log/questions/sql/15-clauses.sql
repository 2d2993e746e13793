-- Which scoring clauses hardly ever fire? Does elimination change the winner?
--
-- A clause that the rules turn off, or that pays nothing, is not listed.
--
-- answer: no clause fired less often than that for {smallest: How often each clause fires|times a
--   game}
-- else: it takes logs of every move to count the clauses that fired
-- answer: an eliminated player had the best score {An eliminated player had the best score} of the
--   time
-- sweep: To see how play changes when nobody fears elimination
--   kula sweep --set eliminate_lowest_prestige=true,false --games 200

WITH scoring AS (
    SELECT * FROM clauses WHERE regexp_matches(reason, '^(gift|return|answered|held)')
),
fired AS MATERIALIZED (
    SELECT cohort, cohort_games, words, times
    FROM flows JOIN scoring USING (reason) JOIN chosen USING (game_id)
    WHERE NOT partial
    -- A row of zero for each clause that could fire, so that one which never does is still listed.
    UNION ALL
    SELECT cohort, cohort_games, words, 0 FROM cohorts, scoring
    WHERE NOT partial AND NOT EXISTS (
        FROM rules_off
        WHERE rules_off.cohort = cohorts.cohort AND (
            setting = 'points.' || reason
            OR setting = 'returns' AND regexp_matches(reason, '^(return|answered)')
            OR setting = 'kahuna_limit' AND reason LIKE '%kahuna'
        )
    )
),
results AS (
    SELECT cohort, coalesce(max(score) FILTER (eliminated) > max(score) FILTER (won), false) AS cost
    FROM players JOIN chosen USING (game_id)
    WHERE has_winner
      AND cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'eliminate_lowest_prestige')
    GROUP BY game, cohort
)

-- part (times a game): How often each clause fires
SELECT cohort, words AS label, times AS amount, cohort_games AS among FROM fired;

-- part (share of games): Games in which it fires at all
SELECT cohort, words AS label, (times > 0)::INT AS amount, cohort_games AS among FROM fired;

-- part (share of games): Elimination
SELECT cohort, 'An eliminated player had the best score' AS label, cost::INT AS amount FROM results;
