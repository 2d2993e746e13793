-- How much kula is dumped: stale, or on a player who cannot win?
--
-- The designer's dump is a stale item given in the second round of deliveries to a player earlier
-- in the order, who has no delivery left in which to pass it on.
--
-- A log cannot show that a player has no chance. The nearest sign is that they would have been
-- eliminated had the game ended as that turn began.
--
-- headline: Stale, to a player earlier in the order; Stale when given; To a player facing elimination
-- answer: {Stale, to a player earlier in the order} of gifts were dumped stale in the second round on a player earlier in the order
-- answer: {Stale when given} of gifts and returns were stale
-- else: it takes logs without gaps that record gifts
-- answer: {To a player facing elimination} went to a player facing elimination

WITH delivered AS NOT MATERIALIZED (
    -- An archive of the first release has no rounds until it is indexed again.
    FROM deliveries UNION ALL BY NAME SELECT 0 AS round WHERE false
),
handed AS (
    SELECT game, cohort, gifts.*,
        coalesce(recipient_place < gifts.place, theirs.seq < delivery) AS to_earlier,
        -- Turns count whole or not at all, or first rounds would outweigh the second.
        bool_and(is_return OR coalesce(gifts.round <> 2, false) OR to_earlier IS NOT NULL)
            OVER (PARTITION BY game, gifts.turn) AS in_order
    FROM (
        FROM gifts UNION ALL BY NAME
        SELECT 0 AS delivery, 0 AS round, 0 AS place, 0 AS recipient_place WHERE false
    ) AS gifts JOIN chosen USING (game_id)
    LEFT JOIN delivered AS theirs ON theirs.game_id = gifts.game_id AND theirs.turn = gifts.turn
        AND theirs.round = gifts.round AND theirs.player = recipient
    WHERE has_moves
),
given AS MATERIALIZED (
    SELECT cohort, any_value(game_id) AS game_id, count(*) AS handovers, count_if(stale) AS stale,
        count(recipient_out) AS placed, count(*) FILTER (recipient_out) AS to_out,
        count(recipient_out) FILTER (stale OR recipient_out) AS dumped,
        count(round) FILTER (NOT is_return) AS gifts_made,
        count(*) FILTER (stale AND round = 2 AND NOT is_return) AS stale_late,
        count(*) FILTER (in_order AND NOT is_return) AS gifts_in_order,
        count(*) FILTER (in_order AND stale AND round = 2 AND NOT is_return AND to_earlier)
            AS dumped_late
    FROM handed
    GROUP BY game, cohort
),
late AS MATERIALIZED (
    FROM given WHERE gifts_made > 0 AND game_id IN (SELECT game_id FROM delivered WHERE round = 2)
),
items AS MATERIALIZED (
    SELECT cohort, count(*) AS items, count(discards.seq) AS discarded,
        count(discarded_seq) - discarded AS rotted,
        count_if(discarded_seq IS NOT NULL AND discards.seq IS NULL AND times_given <= 1)
            AS rotted_at_once
    FROM kula JOIN chosen USING (game_id)
    LEFT JOIN discards ON discards.game_id = kula.game_id AND discards.seq = discarded_seq
    WHERE has_moves
    GROUP BY game, cohort
)

-- part (share of gifts and returns): Dumped
SELECT cohort, 1 AS place, 'Stale when given' AS label, stale AS amount, handovers AS out_of
FROM given
UNION ALL SELECT cohort, 2, 'To a player facing elimination', to_out, placed FROM given
WHERE cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'eliminate_lowest_prestige')
UNION ALL SELECT cohort, 3, 'One or the other', dumped, placed FROM given;

-- part (share of gifts): Given in the second round
-- Only in logs that show a second round. The order of play is read off the deliveries and passes,
-- and a turn in which a missing one leaves it open is left out of the first figure.
SELECT cohort, 1 AS place, 'Stale, to a player earlier in the order' AS label,
    dumped_late AS amount, gifts_in_order AS out_of
FROM late
UNION ALL SELECT cohort, 2, 'Stale, to anyone', stale_late, gifts_made FROM late;

-- part (share of items): Left to rot
-- The rest were still held when the log ended.
SELECT cohort, 1 AS place, 'Rotted away' AS label, rotted AS amount, items AS out_of FROM items
UNION ALL SELECT cohort, 2, 'Rotted without being passed on', rotted_at_once, items FROM items
UNION ALL SELECT cohort, 3, 'Discarded by a player', discarded, items FROM items
QUALIFY sum(discarded) OVER (PARTITION BY cohort) > 0;
