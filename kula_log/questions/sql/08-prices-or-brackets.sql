-- Is it better to raise kula prices or to move the multiplier brackets?
--
-- Logs cannot settle this, because players would choose differently: run the sweep. They do show
-- how much the brackets matter now: those of each log's rules, or else the assumed ones.
--
-- answer: the brackets took the win from a player with more VP {The winner did not have most VP}
--   of the time
-- else: it takes finished games whose final totals are known, and give the winner
-- answer: only a sweep can compare the two remedies
-- sweep: To compare the two remedies, alone and together
--   kula sweep --set small_price=7,9 --set "multiplier_steps=10 20 30 40,15 30 45" --games 200

WITH results AS MATERIALIZED (
    SELECT cohort, count(*) OVER (PARTITION BY cohort) AS decided,
        max(multiplier) FILTER (won) AS winning_multiplier,
        max(vp) FILTER (won) < max(vp) FILTER (NOT eliminated) AS overturned,
        min(multiplier) FILTER (NOT eliminated) = max(multiplier) AS level
    FROM players JOIN chosen USING (game_id)
    WHERE has_scores
    GROUP BY game, cohort
    HAVING count(score) = count(*)
)

-- part (share of games): What the brackets decide
-- Among the players who were not eliminated.
SELECT cohort, 1 AS place, 'The winner did not have most VP' AS label, overturned::INT AS amount
FROM results
UNION ALL SELECT cohort, 2, 'All ended in one bracket', level::INT FROM results;

-- part (share of games): The winner's multiplier
SELECT cohort, winning_multiplier AS place, 'Times ' || winning_multiplier AS label,
    1 AS amount, decided AS among
FROM results;
