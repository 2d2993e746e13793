-- How does one person do, how do they play, and whom do they feed?
--
-- A shared win is split, and rule sets are pooled unless you choose some. The verdict allows for
-- luck in this person's games, but not for picking them because they have won most.
--
-- about: people
-- headline: Wins
-- answer: {person} won {Results: Wins}, where an even chance is {even chance}
-- else: it takes finished games whose winners are known
-- answer: {person} made {Habits: Gifts|gifts a game}, against a rival's {Habits: A rival's gifts}
-- else: it takes logs of every move to show habits
-- answer: nobody got more VP from them than {largest: Whom they feed|a game}
-- verdict: Results: Wins > even chance: {person} wins more than their share
-- verdict: Results: Wins < even chance: {person} wins less than their share
-- no verdict: {person}'s wins cannot be told from luck

WITH seats AS MATERIALIZED (
    SELECT game_id, game, cohort, has_winner, gapless AND NOT partial AS whole, player, person,
        person = (FROM followed) AS is_them, win_share, gifts, players.returns, kahuna
    FROM chosen JOIN players USING (game_id)
),
habits AS MATERIALIZED (
    SELECT cohort, is_them, avg(gifts) AS gifts, avg(seats.returns) AS answers,
        avg(kahuna) AS kahuna
    FROM seats WHERE whole GROUP BY game, cohort, is_them
),
-- A row for each rival in a game, even if nothing passed between them.
exchanged AS MATERIALIZED (
    SELECT game, cohort, rival.person, coalesce(fed, 0) AS fed, coalesce(got, 0) AS got,
        given, large, stale, received, answered
    FROM seats AS rival LEFT JOIN (
        SELECT game_id, if(giver = player, recipient, giver) AS player,
            sum(recipient_vp) FILTER (giver = player) AS fed,
            sum(recipient_vp) FILTER (giver <> player) AS got,
            count_if(giver = player AND NOT is_return) AS given,
            count_if(giver = player AND NOT is_return AND size = 'large') AS large,
            count_if(giver = player AND NOT is_return AND stale) AS stale,
            count_if(giver <> player AND NOT is_return) AS received,
            count_if(giver = player AND is_return) AS answered
        FROM gifts JOIN (SELECT game_id, player FROM seats WHERE is_them) USING (game_id)
        WHERE player IN (giver, recipient)
        GROUP BY 1, 2
    ) USING (game_id, player)
    WHERE whole AND NOT is_them
)

-- part (win rate): Results
SELECT cohort, 'Wins' AS label, win_share AS amount FROM seats WHERE is_them AND has_winner;

-- part (in a game): Habits
SELECT cohort, 2 - is_them::INT AS place, if(is_them, 'Gifts', 'A rival''s gifts') AS label,
    gifts AS amount
FROM habits
UNION ALL
SELECT cohort, 4 - is_them::INT, if(is_them, 'Returns', 'A rival''s returns'), answers FROM habits
UNION ALL
SELECT cohort, 6 - is_them::INT, if(is_them, 'Kahuna', 'A rival''s kahuna'), kahuna FROM habits;

-- part (share of gifts): Their exchanges
SELECT cohort, 1 AS place, 'Their gifts that were large' AS label, sum(large) AS amount,
    sum(given) AS out_of
FROM exchanged GROUP BY game, cohort
UNION ALL SELECT cohort, 2, 'Their gifts that were stale', sum(stale), sum(given)
FROM exchanged GROUP BY game, cohort
UNION ALL SELECT cohort, 3, 'Gifts that they answered', sum(answered), sum(received)
FROM exchanged
WHERE game IN (
    SELECT game FROM chosen JOIN settings USING (game_id) WHERE setting = 'returns' AND number = 1
)
GROUP BY game, cohort;

-- part (VP a game): Whom they feed
-- The VP that a rival got from this person's gifts and returns, in the games that both played.
SELECT cohort, person AS label, fed AS amount FROM exchanged;

-- part (VP a game): Who feeds them
SELECT cohort, person AS label, got AS amount FROM exchanged;

-- part (score): Fun
-- From lines such as "about Ana: fun 4". Scores on different scales are kept apart.
SELECT cohort, 2 - is_them::INT AS place, avg(number) AS amount,
    if(is_them, 'Their fun', 'A rival''s fun')
        || if(scales > 1, coalesce(', out of ' || scale, ', with no scale'), '') AS label
FROM (
    SELECT *, nullif(regexp_extract(value, '(?i)(?:/|of) ?([0-9]+)$', 1), '') AS scale,
        count(DISTINCT coalesce(scale, '')) OVER (PARTITION BY cohort) AS scales
    FROM seats JOIN player_tags USING (game_id, player)
    WHERE lower(tag) = 'fun'
)
GROUP BY game, cohort, is_them, label;
