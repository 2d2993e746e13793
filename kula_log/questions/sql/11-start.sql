-- Is the start too slow, or the first gift too early?
--
-- A game in which something never happened is not in the figure for its first turn. Income is
-- counted only in logs that track fish and shells.
--
-- headline: First gift
-- sweep: To try other starting amounts
--   kula sweep --set start_shells=2,6,12 --games 200

WITH played AS NOT MATERIALIZED (
    SELECT * FROM chosen JOIN turn_totals USING (game_id) WHERE turn > 0
),
firsts AS MATERIALIZED (
    SELECT cohort,
        min(turn) FILTER (deliveries > 0) AS delivery, min(turn) FILTER (builds > 0) AS build,
        min(turn) FILTER (gifts > 0) AS gift, min(turn) FILTER (returns > 0) AS answer
    FROM played
    GROUP BY game, cohort
)

-- part (turn): When things first happen
SELECT cohort, 1 AS place, 'First delivery' AS label, delivery AS amount FROM firsts
UNION ALL SELECT cohort, 2, 'First piece built', build FROM firsts
UNION ALL SELECT cohort, 3, 'First gift', gift FROM firsts
UNION ALL SELECT cohort, 4, 'First return', answer FROM firsts;

-- part (share of games): A gift has been made
SELECT cohort, early AS place, 'By turn ' || early AS label,
    coalesce(gift <= early, false)::INT AS amount
FROM firsts, (VALUES (1), (2), (3), (4)) AS early_turns (early);

-- part (fish and shells a player): Income, by turn
SELECT cohort, turn, income / player_count AS amount FROM played WHERE tracks_resources;
