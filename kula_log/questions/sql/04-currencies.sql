-- For each currency, where does it come from and where does it go?
--
-- All players are added together. A log that does not track fish and shells has only those that
-- it states, so such logs are counted apart.
--
-- answer: no source gave more prestige than {largest: Prestige comes from|a game}
-- else: it takes logs of every move, with some prestige gained, to see where prestige comes from
-- answer: none gave more VP than {largest: VP come from|a game}

WITH counted AS MATERIALIZED (
    SELECT game_id, cohort, cohort_games, tracks_resources,
        count(*) OVER (PARTITION BY cohort, tracks_resources) AS tracked_alike
    FROM chosen
    WHERE NOT partial
),
sources AS NOT MATERIALIZED (
    SELECT cohort, cohort_games, tracked_alike, tracks_resources, track, gained, lost,
        coalesce(why || ' (' || words || ')', words) AS label
    FROM flows JOIN counted USING (game_id) JOIN clauses USING (reason)
    WHERE reason <> 'has'
),
untracked AS MATERIALIZED (
    SELECT cohort, tracked_alike, coalesce(why || ' (' || words || ')', words) AS label,
        sum(gained) AS gained, sum(lost) AS lost
    FROM flows JOIN counted USING (game_id) JOIN clauses USING (reason)
    WHERE NOT tracks_resources AND track IN ('fish', 'shells') AND reason <> 'has'
    GROUP BY game_id, cohort, tracked_alike, words, why
)

-- part (prestige a game): Prestige comes from
SELECT cohort, label, gained AS amount, cohort_games AS among
FROM sources WHERE track = 'prestige' AND gained > 0;

-- part (prestige a game): Prestige is lost to
SELECT cohort, label, lost AS amount, cohort_games AS among
FROM sources WHERE track = 'prestige' AND lost > 0;

-- part (VP a game): VP come from
SELECT cohort, label, gained AS amount, cohort_games AS among
FROM sources WHERE track = 'vp' AND gained > 0;

-- part (VP a game): VP go to
SELECT cohort, label, lost AS amount, cohort_games AS among
FROM sources WHERE track = 'vp' AND lost > 0;

-- part (fish a game): Fish come from
SELECT cohort, label, gained AS amount, tracked_alike AS among
FROM sources WHERE track = 'fish' AND gained > 0 AND tracks_resources;

-- part (fish a game): Fish go to
SELECT cohort, label, lost AS amount, tracked_alike AS among
FROM sources WHERE track = 'fish' AND lost > 0 AND tracks_resources;

-- part (shells a game): Shells come from
SELECT cohort, label, gained AS amount, tracked_alike AS among
FROM sources WHERE track = 'shells' AND gained > 0 AND tracks_resources;

-- part (shells a game): Shells go to
SELECT cohort, label, lost AS amount, tracked_alike AS among
FROM sources WHERE track = 'shells' AND lost > 0 AND tracks_resources;

-- part (fish and shells a game): Untracked fish and shells come from
SELECT cohort, label, gained AS amount, tracked_alike AS among FROM untracked WHERE gained > 0;

-- part (fish and shells a game): Untracked fish and shells go to
SELECT cohort, label, lost AS amount, tracked_alike AS among FROM untracked WHERE lost > 0;
