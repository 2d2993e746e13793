-- Does a leader run away? Does the last turn explode? Can a trailer recover?
--
-- The race is sampled at turn ends, on the projected score: the result if the game ended there.
--
-- headline: Leader on projected score; Prestige gained in the last turn
-- answer: the halfway leader won {Leader on projected score} of the time, where an even chance is
--   {even chance}
-- else: it takes finished games, recorded from the first turn without gaps, won on their totals
--   and with a sole leader at halfway, to see whether a leader runs away
-- answer: the last turn brought {Prestige gained in the last turn} of all prestige
-- answer: the winner's largest deficit was {The winner's largest deficit|points} on average
-- verdict: Leader on projected score > even chance: the halfway leader wins more than a fair share
-- verdict: Leader on projected score < even chance: the halfway leader wins less than a fair share
-- no verdict: the halfway leader's wins cannot be told from luck

WITH measured AS MATERIALIZED (
    SELECT cohort, turns, runaway, lead_changes, comeback, lock_in, margin, last_turn_share
    FROM chosen JOIN measures USING (game_id)
    WHERE has_race
),
halfway AS (
    SELECT cohort, winner_rank, count(*) OVER (PARTITION BY cohort) AS known
    FROM chosen JOIN turn_totals USING (game_id)
    WHERE turn = greatest(turns // 2, 1) AND has_race
)

-- part (win rate): The halfway leader wins
-- Only games with a sole leader after half the turns.
SELECT cohort, 1 AS place, 'Leader on projected score' AS label, runaway AS amount FROM measured
UNION ALL
SELECT cohort, if(track = 'prestige', 2, 3),
    if(track = 'prestige', 'Leader on prestige', 'Leader on VP'), runaway
FROM chosen JOIN track_measures USING (game_id)
WHERE has_race;

-- part (share of games): Where the winner stood at halfway
SELECT cohort, winner_rank AS place, 'In place ' || winner_rank AS label, 1 AS amount,
    known AS among
FROM halfway;

-- part (share): The finish
-- Lock-in is the first turn from which the winner is never behind, over the number of turns.
-- Margin is first less second, over first.
SELECT cohort, 1 AS place, 'Prestige gained in the last turn' AS label,
    last_turn_share AS amount, 1 AS out_of, false AS skewed
FROM measured
UNION ALL SELECT cohort, 2, 'The same, if all turns were alike', 1 / nullif(turns, 0), 1, false
FROM measured
UNION ALL SELECT cohort, 3, 'Lock-in', lock_in, 1, true FROM measured
UNION ALL SELECT cohort, 4, 'Margin', margin, 1, false FROM measured;

-- part (times a game): Changes of leader
SELECT cohort, 'Lead changes' AS label, lead_changes AS amount FROM measured;

-- part (points of score): Comeback
SELECT cohort, 'The winner''s largest deficit' AS label, comeback AS amount, true AS skewed
FROM measured;
