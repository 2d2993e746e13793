-- Do players use each other's routes?
--
-- A leg is one route of a delivery's path. A delivery with only its destination noted has none.
--
-- headline: A rival's
-- answer: {A rival's} of the legs of deliveries ran over a route known to be a rival's
-- else: it takes logs without gaps that give the paths of deliveries
-- answer: {Not explored in the log} ran over routes whose owner the log does not give
-- verdict: A rival's > 50%: players use their rivals' routes more than their own

WITH played AS NOT MATERIALIZED (
    SELECT * FROM chosen JOIN turn_totals USING (game_id) WHERE legs > 0 AND gapless
),
travelled AS MATERIALIZED (
    SELECT cohort, sum(legs) AS legs, sum(own_legs) AS own, sum(rival_legs) AS rival
    FROM played
    GROUP BY game, cohort
)

-- part (share of legs): Whose routes deliveries travel
SELECT cohort, 1 AS place, 'The mover''s own' AS label, own AS amount, legs AS out_of FROM travelled
UNION ALL SELECT cohort, 2, 'A rival''s', rival, legs FROM travelled
UNION ALL SELECT cohort, 3, 'Not explored in the log', legs - own - rival, legs FROM travelled
WHERE cohort IN (SELECT cohort FROM travelled WHERE own + rival < legs);

-- part (share of legs): Legs on a rival's route, by turn
SELECT cohort, turn, rival_legs AS amount, legs AS out_of FROM played;
