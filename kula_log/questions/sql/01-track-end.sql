-- Where should the Prestige Track end, and does it end about when the result is settled?
--
-- The result is settled from the first turn after which the winner is never behind on projected
-- score. A log can be rescored for a shorter track, but cannot say what a longer one would do.
--
-- headline: Turns played once settled
-- answer: the result was settled in turn {Settled in turn} and the game ended in turn {Ended in
--   turn}, on average
-- else: it takes finished games, recorded from the first turn without gaps and won on their
--   totals, to see when the result was settled
-- answer: only a sweep can try a longer track
-- sweep: To try a longer track, with players who aim for it
--   kula sweep --set prestige_end=33,37,39,42 --games 200

WITH shorter_tracks AS (
    SELECT game, game_id, cohort,
        unnest(list_distinct([33, 37, 39, 42, prestige_end - 4, prestige_end - 8])) AS track_end,
        prestige_end
    FROM chosen
    WHERE has_race
),
crossings AS MATERIALIZED (
    SELECT cohort, track_end, min(turn) AS reached, arg_min(winner_rank, turn) AS winner_rank
    FROM shorter_tracks JOIN turn_totals USING (game_id)
    WHERE track_end > 0 AND (track_end < prestige_end OR prestige_end IS NULL)
      AND top_prestige >= track_end AND turn > 0
    GROUP BY game, cohort, track_end
),
measured AS MATERIALIZED (
    SELECT cohort, turns, if(has_race, lock_in_turn, NULL) AS lock_in_turn,
        if(has_winner, overshoot, NULL) AS overshoot
    FROM chosen JOIN measures USING (game_id)
    WHERE status = 'finished'
)

-- part (share of games): What ended the game
SELECT cohort, cohort_games AS among, 1 AS amount,
    CASE
        WHEN end_cause = 'prestige' THEN 'The Prestige Track'
        WHEN end_cause = 'stated' OR end_cause LIKE 'the score sheet %' THEN 'No cause was given'
        ELSE end_cause
    END AS label
FROM chosen
WHERE status = 'finished';

-- part (turns): When the result was settled
SELECT cohort, 1 AS place, 'Settled in turn' AS label, lock_in_turn AS amount FROM measured
UNION ALL SELECT cohort, 2, 'Ended in turn', turns FROM measured
WHERE lock_in_turn IS NOT NULL  -- the same games, since the two are compared
UNION ALL SELECT cohort, 3, 'Turns played once settled', turns - lock_in_turn FROM measured;

-- part (prestige): Overshoot
SELECT cohort, 'Top prestige, past the track''s end' AS label, overshoot AS amount FROM measured;

-- part (turns): With a shorter track, the game would have ended in turn
SELECT cohort, track_end AS place, 'End at ' || track_end AS label, reached AS amount
FROM crossings;

-- part (share of games): With a shorter track, the winner would still have won or tied
SELECT cohort, track_end AS place, 'End at ' || track_end AS label,
    (winner_rank = 1)::INT AS amount
FROM crossings;
