-- Do return gifts earn their place?
--
-- Logs show how much returns are used and whom they pay. They cannot show the game without them.
--
-- sweep: To play the same deals with and without returns
--   kula sweep --set returns=true,false --games 200

WITH earned AS MATERIALIZED (
    SELECT cohort,
        sum(if(track = 'prestige', gained, 0)) AS prestige,
        sum(if(track = 'vp', gained, 0)) AS vp,
        sum(if(track = 'prestige' AND reason LIKE 'return%', gained, 0)) AS to_returner,
        sum(if(reason LIKE 'answered%', gained, 0)) AS to_mover,
        sum(if(reason LIKE 'return_value%', gained, 0)) AS return_vp
    FROM flows JOIN chosen USING (game_id)
    WHERE track IN ('prestige', 'vp') AND reason <> 'start'
    GROUP BY game, cohort
),
keenest AS (
    SELECT cohort, arg_max(win_share, returns) AS win_share, list_reverse_sort(list(returns)) AS made
    FROM players JOIN chosen USING (game_id)
    WHERE status = 'finished'
    GROUP BY game, cohort
)

-- part (share of gifts): Return rate
SELECT cohort, 'Gifts that were answered' AS label, returns AS amount, gifts AS out_of
FROM chosen JOIN measures USING (game_id);

-- part (share of all gained): What returns pay
-- Without any VP for kula already held.
SELECT cohort, 1 AS place, 'Prestige, to the returner' AS label,
    to_returner AS amount, prestige AS out_of
FROM earned
UNION ALL SELECT cohort, 2, 'Prestige, to the mover', to_mover, prestige FROM earned
UNION ALL SELECT cohort, 3, 'VP, to the mover', return_vp, vp FROM earned;

-- part (win rate): Whether returning wins
-- Only games in which one player made more returns than any other.
SELECT cohort, 'The player with most returns' AS label, win_share AS amount
FROM keenest
WHERE made[1] > made[2];
