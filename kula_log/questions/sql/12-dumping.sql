-- How much kula is dumped: stale, or on a player who cannot win?
--
-- A log cannot show that a player has no chance. The nearest sign is that they would have been
-- eliminated had the game ended as that turn began.
--
-- headline: Stale when given; To a player facing elimination
-- answer: {Stale when given} of gifts and returns were stale
-- else: it takes logs without gaps that record gifts
-- answer: {To a player facing elimination} went to a player facing elimination

WITH given AS MATERIALIZED (
    SELECT cohort, count(*) AS handovers, count_if(stale) AS stale,
        count_if(recipient_out) AS to_out, count_if(stale OR recipient_out) AS dumped
    FROM gifts JOIN chosen USING (game_id)
    WHERE gapless
    GROUP BY game, cohort
),
items AS MATERIALIZED (
    SELECT cohort, count(*) AS items, count(discards.seq) AS discarded,
        count(discarded_seq) - discarded AS rotted,
        count_if(discarded_seq IS NOT NULL AND discards.seq IS NULL AND times_given <= 1)
            AS rotted_at_once
    FROM kula JOIN chosen USING (game_id)
    LEFT JOIN discards ON discards.game_id = kula.game_id AND discards.seq = discarded_seq
    WHERE gapless
    GROUP BY game, cohort
)

-- part (share of gifts and returns): Dumped
SELECT cohort, 1 AS place, 'Stale when given' AS label, stale AS amount, handovers AS out_of
FROM given
UNION ALL SELECT cohort, 2, 'To a player facing elimination', to_out, handovers FROM given
WHERE cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'eliminate_lowest_prestige')
UNION ALL SELECT cohort, 3, 'One or the other', dumped, handovers FROM given;

-- part (share of items): Left to rot
-- The rest were still held when the log ended.
SELECT cohort, 1 AS place, 'Rotted away' AS label, rotted AS amount, items AS out_of FROM items
UNION ALL SELECT cohort, 2, 'Rotted without being passed on', rotted_at_once, items FROM items
UNION ALL SELECT cohort, 3, 'Discarded by a player', discarded, items FROM items
QUALIFY sum(discarded) OVER (PARTITION BY cohort) > 0;
