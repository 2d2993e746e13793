-- How much does the deal of the markets decide, and how much the seat?
--
-- A shared win is split. A seat has an advantage if its whole interval is above an even chance,
-- provided that stronger players do not keep to one seat. Logs cannot part the deal from the play,
-- since each deal is played once.
--
-- headline: Seat 1; Seat 2; Seat 3; Seat 4; Seat 5; Seat 6
-- sweep: To play a few deals many times each, and see whether the seats' wins move with the deal
--   kula sweep --set deal=1,2,3,4 --games 200

WITH seated AS NOT MATERIALIZED (
    SELECT cohort, seat, 'Seat ' || seat AS label, win_share, eliminated
    FROM players JOIN chosen USING (game_id)
    WHERE status = 'finished'
)

-- part (win rate): Wins by seat
SELECT cohort, seat AS place, label, win_share AS amount FROM seated;

-- part (share of games): Eliminations by seat
SELECT cohort, seat AS place, label, eliminated::INT AS amount FROM seated;
