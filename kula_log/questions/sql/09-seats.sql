-- How much does the deal of the markets decide, and how much the seat?
--
-- A shared win is split. With several seats, one interval often clears an even chance by luck, so
-- go by the sentence above, which allows for testing every seat. It takes for granted that
-- stronger players do not keep to one seat.
--
-- headline: Seat 1; Seat 2; Seat 3; Seat 4; Seat 5; Seat 6
-- answer: no seat won more often than {largest: Wins by seat}, where an even chance is {even
--   chance}
-- else: it takes finished games whose winners are known
-- answer: only a sweep can show what the deal decides
-- verdict: Wins by seat > even chance: {} wins more than its share
-- verdict: Wins by seat < even chance: {} wins less than its share
-- no verdict: no seat's wins can be told from luck
-- sweep: To play a few deals many times each, and see whether the seats' wins move with the deal
--   kula sweep --set deal=1,2,3,4 --games 200

WITH seated AS NOT MATERIALIZED (
    SELECT cohort, seat, 'Seat ' || seat AS label, win_share, eliminated
    FROM players JOIN chosen USING (game_id)
    WHERE has_winner
)

-- part (win rate): Wins by seat
SELECT cohort, seat AS place, label, win_share AS amount FROM seated;

-- part (share of games): Eliminations by seat
SELECT cohort, seat AS place, label, eliminated::INT AS amount FROM seated
WHERE cohort NOT IN (SELECT cohort FROM rules_off WHERE setting = 'eliminate_lowest_prestige');
