-- Does experience win?
--
-- A player's experience is the number in their "about Ana: experience 3" line. In a game where
-- nobody states it, it is the number of logged games that they played on earlier days. A game is
-- left out if all are equal, if only some give a number, or if it has neither numbers nor a date.
-- Players who tie are averaged, and rule sets are pooled unless you choose some. If one person
-- always has the most experience, this cannot tell experience from that person's skill.
--
-- about: people
-- headline: The most experienced; The least experienced
-- answer: the most experienced player won {The most experienced} and the least experienced
--   {The least experienced}, where an even chance is {even chance}
-- else: it takes finished games whose players differ in experience, stated as in "about Ana:
--   experience 3" or counted from the games' dates
-- verdict: The most experienced > even chance: the most experienced win more than their share
-- verdict: The most experienced < even chance: the most experienced win less than their share
-- verdict: The least experienced > even chance: the least experienced win more than their share
-- verdict: The least experienced < even chance: the least experienced win less than their share
-- no verdict: no effect of experience can be told from luck

WITH stated AS MATERIALIZED (
    SELECT game_id, player, max(number) AS level FROM player_tags
    WHERE lower(tag) = 'experience' GROUP BY game_id, player
),
-- Every game of the same origin is practice, whatever the filters, unless it is a branch.
counted AS (
    SELECT game_id, player, rank() OVER (PARTITION BY origin, person ORDER BY date) - 1 AS earlier
    FROM players JOIN games USING (game_id)
    WHERE date IS NOT NULL AND parent_id IS NULL
),
levels AS (
    SELECT game, cohort, player_count, win_share, coalesce(states, false) AS is_stated,
        if(is_stated, level, earlier) AS experience
    FROM chosen JOIN players USING (game_id)
    LEFT JOIN (SELECT DISTINCT game_id, true AS states FROM stated) USING (game_id)
    LEFT JOIN stated USING (game_id, player) LEFT JOIN counted USING (game_id, player)
    WHERE has_winner AND experience IS NOT NULL
),
unequal AS MATERIALIZED (
    SELECT cohort, is_stated, avg(win_share) FILTER (experience = most) AS most_won,
        avg(win_share) FILTER (experience = least) AS least_won
    FROM (
        SELECT *, max(experience) OVER seats AS most, min(experience) OVER seats AS least
        FROM levels WINDOW seats AS (PARTITION BY game)
        QUALIFY count(*) OVER seats = player_count AND least < most
    )
    GROUP BY game, cohort, is_stated
)

-- part (win rate): Wins by experience
SELECT cohort, 1 AS place, 'The most experienced' AS label, most_won AS amount FROM unequal
UNION ALL SELECT cohort, 2, 'The least experienced', least_won FROM unequal;

-- part (share of games): Where experience comes from
SELECT cohort, 1 AS place, 'Stated in the log' AS label, is_stated::INT AS amount FROM unequal
UNION ALL SELECT cohort, 2, 'Counted from earlier games', (NOT is_stated)::INT FROM unequal;
