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
sources AS MATERIALIZED (
    SELECT game_id, cohort, cohort_games, tracked_alike, tracks_resources, track,
        nullif(gained, 0) AS gained, nullif(lost, 0) AS lost,
        coalesce(why || ' (' || words || ')', words) AS label
    FROM flows JOIN counted USING (game_id) JOIN reasons USING (cohort, reason)
    WHERE reason <> 'has'
    -- A row of zero for each of the designer's own clauses, so that one which never pays is listed.
    UNION ALL
    SELECT DISTINCT NULL, cohort, cohort_games, tracked_alike, tracks_resources, amounts.track,
        if(amounts.takes, NULL, 0), if(amounts.takes, 0, NULL), words
    FROM counted JOIN (SELECT cohort, words, unnest(amounts) AS amounts FROM reasons) USING (cohort)
),
untracked AS MATERIALIZED (
    SELECT cohort, tracked_alike, label, sum(gained) AS gained, sum(lost) AS lost
    FROM sources
    WHERE NOT tracks_resources AND track IN ('fish', 'shells')
    GROUP BY game_id, cohort, tracked_alike, label
)

-- part (prestige a game): Prestige comes from
SELECT cohort, label, gained AS amount, cohort_games AS among
FROM sources WHERE track = 'prestige';

-- part (prestige a game): Prestige is lost to
SELECT cohort, label, lost AS amount, cohort_games AS among
FROM sources WHERE track = 'prestige';

-- part (VP a game): VP come from
SELECT cohort, label, gained AS amount, cohort_games AS among
FROM sources WHERE track = 'vp';

-- part (VP a game): VP go to
SELECT cohort, label, lost AS amount, cohort_games AS among
FROM sources WHERE track = 'vp';

-- part (fish a game): Fish come from
SELECT cohort, label, gained AS amount, tracked_alike AS among
FROM sources WHERE track = 'fish' AND tracks_resources;

-- part (fish a game): Fish go to
SELECT cohort, label, lost AS amount, tracked_alike AS among
FROM sources WHERE track = 'fish' AND tracks_resources;

-- part (shells a game): Shells come from
SELECT cohort, label, gained AS amount, tracked_alike AS among
FROM sources WHERE track = 'shells' AND tracks_resources;

-- part (shells a game): Shells go to
SELECT cohort, label, lost AS amount, tracked_alike AS among
FROM sources WHERE track = 'shells' AND tracks_resources;

-- part (fish and shells a game): Untracked fish and shells come from
SELECT cohort, label, gained AS amount, tracked_alike AS among FROM untracked;

-- part (fish and shells a game): Untracked fish and shells go to
SELECT cohort, label, lost AS amount, tracked_alike AS among FROM untracked;
