-- Which scoring clauses hardly ever fire? Does elimination change the winner?
--
-- A clause that is turned off, or that only forbids a move or ends the game, is not listed. Nor is
-- one of the note's that pays nothing.
--
-- headline: being answered with a large item; An eliminated player had the best score
-- answer: no clause fired less often than that for {smallest: How often each clause fires|times a
--   game}
-- else: it takes logs of every move to count the clauses that fired
-- answer: an eliminated player had the best score {An eliminated player had the best score} of the
--   time
-- sweep: To see how play changes when nobody fears elimination
--   kula sweep --set eliminate_lowest_prestige=true,false --games 200

WITH fired AS MATERIALIZED (
    SELECT cohort, cohort_games, words, times
    FROM flows JOIN chosen USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE can_fire AND len(amounts) < 2 AND NOT partial
    -- A clause with several amounts still fires once for an event and a player.
    UNION ALL
    SELECT cohort, cohort_games, words, count(DISTINCT (seq, player))
    FROM ledger JOIN (
        SELECT game_id, cohort, cohort_games, reason, words FROM chosen JOIN reasons USING (cohort)
        WHERE len(amounts) > 1 AND NOT partial
    ) USING (game_id, reason)
    GROUP BY game_id, cohort, cohort_games, words
    -- A row of zero for each clause that could fire, so that one which never does is still listed.
    UNION ALL
    SELECT cohort, cohort_games, words, 0 FROM cohorts JOIN reasons USING (cohort)
    WHERE can_fire AND NOT partial
),
results AS (
    SELECT cohort, coalesce(max(score) FILTER (eliminated) > max(score) FILTER (won), false) AS cost
    FROM players JOIN chosen USING (game_id)
    WHERE has_scores
      AND cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'eliminate_lowest_prestige')
    GROUP BY game, cohort
    HAVING count(score) = count(*)
)

-- part (times a game): How often each clause fires
SELECT cohort, words AS label, times AS amount, cohort_games AS among FROM fired;

-- part (share of games): Games in which it fires at all
SELECT cohort, words AS label, (times > 0)::INT AS amount, cohort_games AS among FROM fired;

-- part (share of games): Elimination
SELECT cohort, 'An eliminated player had the best score' AS label, cost::INT AS amount FROM results;
