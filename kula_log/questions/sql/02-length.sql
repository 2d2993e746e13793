-- How long is a game, by player count and number of colours?
--
-- The designer aimed at 8 to 12 turns with four players. A game's colours are those that its log
-- names.
--
-- answer: a game lasted {Any number of colours|turns} on average
-- else: it takes a finished game whose last turn is known
-- verdict: Any number of colours < 8: games are shorter than the aim for four players
-- verdict: Any number of colours > 12: games are longer than the aim for four players
-- sweep: To try other numbers of colours
--   kula sweep --set colours=5,6,7 --players 4 --games 200

WITH finished AS NOT MATERIALIZED (
    SELECT * FROM chosen WHERE status = 'finished'
),
played AS MATERIALIZED (
    SELECT cohort, sum(deliveries) AS deliveries, sum(explores) AS routes,
        sum(gifts + returns) AS handovers
    FROM finished JOIN turn_totals USING (game_id)
    WHERE NOT partial
    GROUP BY game, cohort
)

-- part (turns): Length
SELECT cohort, 0 AS place, 'Any number of colours' AS label, turns AS amount FROM finished
UNION ALL
SELECT cohort, colours, 'With ' || colours || if(colours = 1, ' colour', ' colours'), turns
FROM finished
WHERE colours > 0 AND NOT partial;

-- part (share of games): Against the aim
SELECT cohort, 1 AS place, 'Under 8 turns' AS label, (turns < 8)::INT AS amount FROM finished
UNION ALL SELECT cohort, 2, '8 to 12 turns', (turns BETWEEN 8 AND 12)::INT FROM finished
UNION ALL SELECT cohort, 3, 'Over 12 turns', (turns > 12)::INT FROM finished;

-- part (times a game): What happens in a game
SELECT cohort, 1 AS place, 'Routes explored' AS label, routes AS amount FROM played
UNION ALL SELECT cohort, 2, 'Deliveries', deliveries FROM played
UNION ALL SELECT cohort, 3, 'Gifts and returns', handovers FROM played;
