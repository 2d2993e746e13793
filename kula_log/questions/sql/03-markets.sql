-- Do markets come out fast enough to keep deliveries going?
--
-- If they do not, players make fewer deliveries than the rules allow. A log does not say why a
-- delivery was passed up. Markets are counted only in logs that have market lines.
--
-- answer: players made {In the whole game} of the deliveries that the rules allow
-- else: it takes a turn whose moves were all recorded to count deliveries
-- sweep: To try a larger or smaller supply
--   kula sweep --set markets=75,95,115 --games 200

WITH totals AS MATERIALIZED (
    SELECT game_id, cohort, sum(deliveries) AS made, sum(deliveries_allowed) AS allowed,
        sum(markets_added) FILTER (turn = 0) AS at_start,
        sum(markets_added) FILTER (turn > 0) AS added, sum(markets_removed) AS removed,
        sum(markets_added) > 0 AS has_markets, has_markets AND NOT partial AS has_all_markets
    FROM whole_turns
    GROUP BY game_id, cohort, partial
)

-- part (share of those allowed): Deliveries made
SELECT cohort, 'In the whole game' AS label, made AS amount, allowed AS out_of FROM totals;

-- part (share of those allowed): Deliveries made, by turn
SELECT cohort, turn, deliveries AS amount, deliveries_allowed AS out_of
FROM whole_turns WHERE turn > 0;

-- part (markets a game): Markets
SELECT cohort, 1 AS place, 'Out by the end of the opening' AS label, at_start AS amount
FROM totals WHERE has_all_markets
UNION ALL SELECT cohort, 2, 'Came out later', added FROM totals WHERE has_all_markets
UNION ALL SELECT cohort, 3, 'Left the board', removed FROM totals WHERE has_all_markets;

-- part (markets): Markets that came out, by turn
SELECT cohort, turn, markets_added AS amount
FROM whole_turns
WHERE turn > 0 AND game_id IN (SELECT game_id FROM totals WHERE has_markets);
