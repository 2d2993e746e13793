-- Do markets come out fast enough to keep deliveries going?
--
-- If they do not, players make fewer deliveries than the rules allow. A log does not say why a
-- delivery was passed up. Markets are counted only in logs that have market lines.
--
-- sweep: To try a larger or smaller supply
--   kula sweep --set markets=75,95,115 --games 200

WITH played AS NOT MATERIALIZED (
    SELECT * FROM chosen JOIN turn_totals USING (game_id)
),
whole_games AS MATERIALIZED (
    SELECT game_id, cohort, sum(deliveries) AS made, sum(deliveries_allowed) AS allowed,
        sum(markets_added) FILTER (turn = 0) AS at_start,
        sum(markets_added) FILTER (turn > 0) AS added, sum(markets_removed) AS removed,
        sum(markets_added) > 0 AS has_markets
    FROM played
    GROUP BY game_id, cohort
)

-- part (share of those allowed): Deliveries made
SELECT cohort, 'In the whole game' AS label, made AS amount, allowed AS out_of FROM whole_games;

-- part (share of those allowed): Deliveries made, by turn
SELECT cohort, turn, deliveries AS amount, deliveries_allowed AS out_of FROM played WHERE turn > 0;

-- part (markets a game): Markets
SELECT cohort, 1 AS place, 'Out by the end of the opening' AS label, at_start AS amount
FROM whole_games WHERE has_markets
UNION ALL SELECT cohort, 2, 'Came out later', added FROM whole_games WHERE has_markets
UNION ALL SELECT cohort, 3, 'Left the board', removed FROM whole_games WHERE has_markets;

-- part (markets): Markets that came out, by turn
SELECT cohort, turn, markets_added AS amount
FROM whole_games JOIN turn_totals USING (game_id)
WHERE has_markets AND turn > 0;
