-- How did the main measures move from one revision to the next?

WITH measured AS MATERIALIZED (
    SELECT cohort, partial, has_race, has_winner, turns, end_cause, lead_changes, lock_in, margin,
        last_turn_share, top_prestige, gifts
    FROM chosen JOIN measures USING (game_id)
    WHERE status = 'finished'
)

-- part (turns): Length
SELECT cohort, turns AS amount FROM measured;

-- part (share of games): Ended on the track
SELECT cohort, (end_cause = 'prestige')::INT AS amount FROM measured;

-- part (prestige): Top prestige
SELECT cohort, top_prestige AS amount FROM measured WHERE has_winner;

-- part (gifts a game): Gifts
SELECT cohort, gifts AS amount FROM measured WHERE NOT partial;

-- part (times a game): Lead changes
SELECT cohort, lead_changes AS amount FROM measured WHERE has_race;

-- part (share of the game): Lock-in
SELECT cohort, lock_in AS amount, 1 AS out_of, true AS skewed FROM measured WHERE has_race;

-- part (share of the best score): Margin
SELECT cohort, margin AS amount, 1 AS out_of FROM measured WHERE has_winner;

-- part (share of all prestige): Last-turn share
SELECT cohort, last_turn_share AS amount, 1 AS out_of FROM measured WHERE has_race;
