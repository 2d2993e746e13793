-- Are kahuna too strong? How does the Beginner's Game differ?
--
-- Only the scoring clauses that ask about kahuna are counted, since a log need not say what they
-- add to production. A player who is already ahead can afford them, so a high win rate is no
-- proof. Beginner's games, if there are any, have their own group.
--
-- headline: Prestige; VP
-- answer: clauses about kahuna paid {What kahuna add: Prestige} of all prestige
-- else: it takes rules that have kahuna, and logs without gaps in which prestige is gained, to see
--   what they add
-- answer: they paid {What kahuna add: VP} of all VP
-- answer: only a sweep can show whether that is too much
-- sweep: To play the same deals with fewer kahuna
--   kula sweep --set kahuna_limit=0,1,2 --games 200
-- sweep: To separate the two changes of the Beginner's Game, which has no kahuna and a price of 5
--   kula sweep --set kahuna_limit=0,2 --set small_price=5,7 --games 200

WITH earned AS MATERIALIZED (
    SELECT cohort,
        sum(if(track = 'prestige', gained, 0)) AS prestige,
        sum(if(track = 'vp', gained, 0)) AS vp,
        sum(if(track = 'prestige' AND asks_kahuna, gained, 0)) AS kahuna_prestige,
        sum(if(track = 'vp' AND asks_kahuna, gained, 0)) AS kahuna_vp
    FROM flows JOIN chosen USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE track IN ('prestige', 'vp') AND reason NOT IN ('start', 'has') AND gapless
      AND cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'kahuna_limit')
    GROUP BY game, cohort
),
owners AS (
    SELECT cohort, kahuna, sum(win_share) AS wins, count(*) AS seats
    FROM players JOIN chosen USING (game_id)
    WHERE has_winner AND gapless
    GROUP BY game, cohort, kahuna, player_count
    HAVING count(*) < player_count
),
measured AS MATERIALIZED (
    SELECT cohort, partial, has_race, turns, gifts, returns, lead_changes
    FROM chosen JOIN measures USING (game_id)
    WHERE status = 'finished'
)

-- part (share of all gained): What kahuna add
SELECT cohort, 1 AS place, 'Prestige' AS label, kahuna_prestige AS amount, prestige AS out_of
FROM earned
UNION ALL SELECT cohort, 2, 'VP', kahuna_vp, vp FROM earned;

-- part (win rate): Who wins, by kahuna at the end
-- Only games in which the players had different numbers.
SELECT cohort, kahuna AS place, 'A player with ' || kahuna || ' kahuna' AS label,
    wins AS amount, seats AS out_of
FROM owners;

-- part (number in a game): The shape of the game, to compare rule sets
SELECT cohort, 1 AS place, 'Turns' AS label, turns AS amount FROM measured
UNION ALL SELECT cohort, 2, 'Gifts', gifts FROM measured WHERE NOT partial
UNION ALL SELECT cohort, 3, 'Returns', returns FROM measured
WHERE NOT partial AND cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'returns')
UNION ALL SELECT cohort, 4, 'Lead changes', lead_changes FROM measured WHERE has_race;
