-- Is any loop of conversions profitable? What does a point of prestige cost, by kind of gift?
--
-- Under the note's rules, prestige costs the giver fish and shells, and hands VP to a rival.
-- Logs show only the loops that players tried.
--
-- headline: Gift, bought small; Gift, bought large; Round trip
-- answer: a point of prestige cost {What the giver pays: Gift, bought small|fish and shells} when
--   a small gift was bought
-- answer: buying a large gift cost {What the giver pays: Gift, bought large|fish and shells} a
--   point
-- answer: a fish or shell spent on kula would bring back {Round trip} if the VP were cashed in
-- else: it takes logs without gaps, with kula bought and VP cashed in, to judge the loop
-- verdict: Round trip > 1: the loop through kula and cashing in makes a profit for the table
-- verdict: Round trip < 1: the loop through kula and cashing in makes a loss for the table
-- no verdict: the loop cannot be told from breaking even
-- sweep: To see at what rate cashing in VP starts to pay
--   kula sweep --set cash_in_rate=1,2,3 --games 200

WITH kinds (place, label) AS (VALUES
    (0, 'Gift, bought small'), (1, 'Gift, bought large'), (2, 'Gift, enhanced'),
    (3, 'Gift, passed on small'), (4, 'Gift, passed on large'),
    (5, 'Return, bought small'), (6, 'Return, bought large'), (7, 'Return, enhanced'),
    (8, 'Return, passed on small'), (9, 'Return, passed on large')
),
-- What a rule set's own clauses pay back to whoever hands an item over.
refunds AS (
    SELECT game_id, seq, player AS giver, sum(amount) AS refund
    FROM ledger JOIN chosen USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE occasion IN ('gift', 'return') AND track IN ('fish', 'shells')
    GROUP BY ALL
),
by_kind AS MATERIALIZED (
    SELECT game, cohort,
        5 * is_return::INT + if(enhanced, 2, if(bought, 0, 3) + (size = 'large')::INT) AS place,
        sum(cost)::DOUBLE AS cost, sum(cost - coalesce(refund, 0))::DOUBLE AS net_cost,
        sum(giver_prestige)::DOUBLE AS prestige,
        sum(recipient_vp)::DOUBLE AS vp
    FROM gifts JOIN chosen USING (game_id) LEFT JOIN refunds USING (game_id, seq, giver)
    WHERE gapless
    GROUP BY ALL
),
-- A kind of gift that earns no prestige, or loses some, has no price for a point.
earning AS MATERIALIZED (
    SELECT * FROM by_kind JOIN kinds USING (place)
    QUALIFY sum(prestige) OVER (PARTITION BY cohort, place) > 0
),
paid_by_kula AS (
    SELECT game, sum(gained - lost) FILTER (track = 'vp') AS vp,
        sum(gained - lost) FILTER (track IN ('fish', 'shells')) AS resources
    FROM flows JOIN chosen USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE occasion IN ('gift', 'return', 'discard')
    GROUP BY game
),
-- Cashing in is whatever takes VP and gives fish or shells under one label.
cashed AS (
    SELECT game, sum(vp) AS vp, sum(resources) AS resources
    FROM (
        SELECT game, sum(lost) FILTER (track = 'vp') AS vp,
            sum(gained) FILTER (track IN ('fish', 'shells')) AS resources
        FROM flows JOIN chosen USING (game_id)
        WHERE reason = 'adjust'
        GROUP BY game, why
    )
    WHERE vp > 0 AND resources > 0
    GROUP BY game
),
loops AS MATERIALIZED (
    SELECT cohort, cost, coalesce(paid_by_kula.vp, 0) AS vp_made, cashed.vp AS vp_cashed,
        cashed.resources, coalesce(paid_by_kula.resources, 0) AS paid_back
    FROM (SELECT game, cohort, sum(cost) AS cost FROM by_kind GROUP BY game, cohort)
    LEFT JOIN paid_by_kula USING (game) LEFT JOIN cashed USING (game)
)

-- part (fish and shells for each prestige): What the giver pays
SELECT cohort, place, label, net_cost AS amount, prestige AS out_of FROM earning
WHERE place % 5 < 3;

-- part (VP for each prestige): What the recipient gains
SELECT cohort, place, label, vp AS amount, prestige AS out_of FROM earning;

-- part (out for each one in): The loop from resources to kula to VP and back
-- For the table as a whole, counting every time that an item is passed on or discarded. The loop
-- makes a profit if the round trip is above 1. Cashing in is an adjust line that takes VP and
-- gives fish or shells.
SELECT cohort, 1 AS place, 'VP for a resource spent on kula' AS label,
    vp_made AS amount, cost AS out_of
FROM loops
UNION ALL SELECT cohort, 2, 'Resources for a VP cashed in', resources, vp_cashed FROM loops
UNION ALL SELECT cohort, 3, 'Round trip', paid_back + vp_made * resources / vp_cashed, cost
FROM loops;
