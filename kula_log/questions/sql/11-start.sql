-- Is the start too slow, or the first gift too early?
--
-- A game in which something never happened is not in the figure for its first turn. Income is
-- counted only in logs that track fish and shells.
--
-- headline: First gift
-- answer: on average the first delivery came in turn {First delivery}
-- else: it takes logs of every move, with a delivery in them, to see how a game starts
-- answer: the first gift came in turn {First gift}
-- else: no gift was made
-- sweep: To try other starting amounts
--   kula sweep --set start_shells=2,6,12 --games 200

WITH firsts AS MATERIALIZED (
    SELECT cohort, status, turns,
        min(turn) FILTER (deliveries > 0) AS delivery, min(turn) FILTER (builds > 0) AS build,
        min(turn) FILTER (gifts > 0) AS gift, min(turn) FILTER (returns > 0) AS answer
    FROM chosen JOIN turn_totals USING (game_id)
    WHERE turn > 0 AND NOT partial
    GROUP BY game, cohort, status, turns
)

-- part (turn): When things first happen
SELECT cohort, 1 AS place, 'First delivery' AS label, delivery AS amount FROM firsts
UNION ALL SELECT cohort, 2, 'First piece built', build FROM firsts
UNION ALL SELECT cohort, 3, 'First gift', gift FROM firsts
UNION ALL SELECT cohort, 4, 'First return', answer FROM firsts;

-- part (share of games): A gift has been made
-- An unfinished game counts only for the turns that it has completed.
SELECT cohort, early AS place, 'By turn ' || early AS label,
    coalesce(gift <= early, false)::INT AS amount
FROM firsts, (VALUES (1), (2), (3), (4)) AS early_turns (early)
WHERE status = 'finished' OR early < turns;

-- part (fish and shells a player): Income, by turn
SELECT cohort, turn, income / player_count AS amount
FROM whole_turns WHERE turn > 0 AND tracks_resources;
