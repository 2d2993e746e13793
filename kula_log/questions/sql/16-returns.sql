-- Do return gifts earn their place?
--
-- Logs show how much returns are used and whom they pay.
--
-- answer: {Gifts that were answered} of gifts were answered
-- else: it takes rules that allow returns, and logs without gaps that record gifts
-- answer: returning earned {Prestige, to the returner} of all prestige
-- answer: only a sweep can show the game without returns
-- sweep: To play the same deals with and without returns
--   kula sweep --set returns=true,false --games 200

WITH allowed AS NOT MATERIALIZED (
    SELECT * FROM chosen
    WHERE gapless AND cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'returns')
),
earned AS MATERIALIZED (
    SELECT cohort,
        sum(if(track = 'prestige', gained, 0)) AS prestige,
        sum(if(track = 'vp', gained, 0)) AS vp,
        sum(if(occasion = 'return' AND paid_to = 'giver' AND track = 'prestige', gained, 0))
            AS to_returner,
        sum(if(occasion = 'return' AND paid_to = 'recipient' AND track = 'prestige', gained, 0))
            AS to_mover,
        sum(if(occasion = 'return' AND paid_to = 'recipient' AND track = 'vp', gained, 0))
            AS return_vp,
        sum(if(occasion = 'return' AND paid_to = 'giver' AND track = 'vp', gained, 0))
            AS returner_vp
    FROM flows JOIN allowed USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE track IN ('prestige', 'vp') AND reason NOT IN ('start', 'has')
    GROUP BY game, cohort
),
keenest AS (
    SELECT cohort, arg_max(win_share, returns) AS win_share, list_reverse_sort(list(returns)) AS made
    FROM players JOIN allowed USING (game_id)
    WHERE status = 'finished' AND NOT partial
    GROUP BY game, cohort
)

-- part (share of gifts): Return rate
SELECT cohort, 'Gifts that were answered' AS label, returns AS amount, gifts AS out_of
FROM allowed JOIN measures USING (game_id);

-- part (share of all gained): What returns pay
-- Without any VP for kula already held.
SELECT cohort, 1 AS place, 'Prestige, to the returner' AS label,
    to_returner AS amount, prestige AS out_of
FROM earned
UNION ALL SELECT cohort, 2, 'Prestige, to the mover', to_mover, prestige FROM earned
UNION ALL SELECT cohort, 3, 'VP, to the mover', return_vp, vp FROM earned
UNION ALL SELECT cohort, 4, 'VP, to the returner', returner_vp, vp FROM earned
QUALIFY sum(returner_vp) OVER (PARTITION BY cohort) > 0;

-- part (win rate): Whether returning wins
-- Only games in which one player made more returns than any other.
SELECT cohort, 'The player with most returns' AS label, win_share AS amount
FROM keenest
WHERE made[1] > made[2];
