-- Which scoring clauses hardly ever fire? Does elimination change the winner?
--
-- A clause that the rules turn off, or that pays nothing, never fires.
--
-- headline: being answered with a large item; An eliminated player had the best score
-- sweep: To see how play changes when nobody fears elimination
--   kula sweep --set eliminate_lowest_prestige=true,false --games 200

WITH scoring AS (
    SELECT * FROM clauses WHERE regexp_matches(reason, '^(gift|return|answered|held)')
),
fired AS MATERIALIZED (
    SELECT cohort, cohort_games, words, times
    FROM flows JOIN scoring USING (reason) JOIN chosen USING (game_id)
    -- A row of zero for each clause, so that one which never fires is still listed.
    UNION ALL SELECT cohort, cohort_games, words, 0 FROM cohorts, scoring
),
results AS (
    SELECT cohort, coalesce(max(score) FILTER (eliminated) > max(score) FILTER (won), false) AS cost
    FROM players JOIN chosen USING (game_id)
    WHERE status = 'finished'
    GROUP BY game, cohort
)

-- part (times a game): How often each clause fires
SELECT cohort, words AS label, times AS amount, cohort_games AS among FROM fired;

-- part (share of games): Games in which it fires at all
SELECT cohort, words AS label, (times > 0)::INT AS amount, cohort_games AS among FROM fired;

-- part (share of games): Elimination
SELECT cohort, 'An eliminated player had the best score' AS label, cost::INT AS amount FROM results;
