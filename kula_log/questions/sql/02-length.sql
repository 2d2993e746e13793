-- How long is a game, by player count and number of colours?
--
-- The designer aimed at 8 to 12 turns with four players. A game's colours are those that its log
-- names.
--
-- sweep: To try other numbers of colours
--   kula sweep --set colours=5,6,7 --players 4 --games 200

WITH played AS MATERIALIZED (
    SELECT cohort, sum(deliveries) AS deliveries, sum(explores) AS routes,
        sum(gifts + returns) AS handovers
    FROM chosen JOIN turn_totals USING (game_id)
    GROUP BY game, cohort
)

-- part (turns): Length
SELECT cohort, 0 AS place, 'Any number of colours' AS label, turns AS amount FROM chosen
UNION ALL
SELECT cohort, colours, 'With ' || colours || if(colours = 1, ' colour', ' colours'), turns
FROM chosen
WHERE colours > 0;

-- part (share of games): Against the aim
SELECT cohort, 1 AS place, 'Under 8 turns' AS label, (turns < 8)::INT AS amount FROM chosen
UNION ALL SELECT cohort, 2, '8 to 12 turns', (turns BETWEEN 8 AND 12)::INT FROM chosen
UNION ALL SELECT cohort, 3, 'Over 12 turns', (turns > 12)::INT FROM chosen;

-- part (times a game): What happens in a game
SELECT cohort, 1 AS place, 'Routes explored' AS label, routes AS amount FROM played
UNION ALL SELECT cohort, 2, 'Deliveries', deliveries FROM played
UNION ALL SELECT cohort, 3, 'Gifts and returns', handovers FROM played;
