-- The tables of tables/board.py, from what the archive stores. A test holds the two equal.
--
-- Each finds the events at which something changes, and repeats that row up to the next one.
-- Every step is by game_id, so that a query for one game reads only that game.
-- DuckDB 1.0 must be able to run these.

CREATE VIEW hands AS
WITH steps AS (
    SELECT game_id, seq, item, player, kind, size, stale, 1 AS step FROM bookkeeping.item_changes
    UNION ALL
    SELECT game_id, seq, item, recipient, kind, size, stale, 2 FROM gifts
), spells AS (
    SELECT steps.*,
        lead(seq, 1, games.events + 1) OVER (PARTITION BY game_id, item ORDER BY seq, step) AS next
    FROM steps JOIN games USING (game_id)
)
SELECT game_id, unnest(range(seq, next))::INTEGER AS seq, player, item, kind, size, stale
FROM spells
WHERE player IS NOT NULL;

CREATE VIEW markets AS
WITH steps AS (
    SELECT game_id, seq, 1 AS step, island, colour, amount FROM events WHERE type = 'market'
    UNION ALL
    SELECT game_id, seq, 1, from_island, colour, -1 FROM deliveries WHERE legs > 0
    UNION ALL
    SELECT game_id, seq, 2, to_island, colour, 1 FROM deliveries
), sums AS (
    SELECT steps.*, sum(amount) OVER stack AS total, lead(seq, 1, games.events + 1) OVER stack AS next
    FROM steps JOIN games USING (game_id)
    WHERE tracks_markets AND colour IS NOT NULL
    WINDOW stack AS (PARTITION BY game_id, island, colour ORDER BY seq, step)
), spells AS (
    -- Taking more than a stack has leaves it empty, so whatever a sum went below 0 is given back.
    SELECT *, total - least(0, min(total) OVER stack) AS size
    FROM sums
    WINDOW stack AS (PARTITION BY game_id, island, colour ORDER BY seq, step)
)
SELECT game_id, unnest(range(seq, next))::INTEGER AS seq, island, colour, size::INTEGER AS markets
FROM spells
WHERE size > 0;

CREATE VIEW state AS
WITH item_steps AS (
    SELECT game_id, seq, player,
        lead(seq) OVER (PARTITION BY game_id, item ORDER BY seq, step) AS next
    FROM (
        SELECT game_id, seq, item, player, 1 AS step FROM bookkeeping.item_changes
        UNION ALL
        SELECT game_id, seq, item, recipient, 2 FROM gifts
    )
), steps AS (
    SELECT game_id, seq, player, track, amount FROM ledger
    UNION ALL BY NAME
    SELECT game_id, unnest([seq, next]) AS seq, player, 'items' AS track, unnest([1, -1]) AS amount
    FROM item_steps
    WHERE player IS NOT NULL
    UNION ALL BY NAME
    SELECT * FROM bookkeeping.piece_changes
), changes AS (
    SELECT game_id, seq, player,
        sum(CASE track WHEN 'prestige' THEN amount ELSE 0 END)::BIGINT AS prestige,
        sum(CASE track WHEN 'vp' THEN amount ELSE 0 END)::BIGINT AS vp,
        sum(CASE track WHEN 'fish' THEN amount ELSE 0 END)::BIGINT AS fish,
        sum(CASE track WHEN 'shells' THEN amount ELSE 0 END)::BIGINT AS shells,
        sum(CASE track WHEN 'items' THEN amount ELSE 0 END)::BIGINT AS items,
        max(proas) AS proas, max(explorers) AS explorers, max(kahuna) AS kahuna,
        max(routes) AS routes, max(unsure) AS unsure
    FROM steps
    WHERE seq IS NOT NULL
    GROUP BY game_id, seq, player
), spells AS (
    SELECT game_id, seq, player, tracks_resources, players.kahuna IS NOT NULL AS has_moves,
        lead(seq, 1, games.events + 1) OVER so_far AS next,
        sum(changes.prestige) OVER so_far AS prestige, sum(changes.vp) OVER so_far AS vp,
        sum(changes.fish) OVER so_far AS fish, sum(changes.shells) OVER so_far AS shells,
        sum(items) OVER so_far AS items,
        last_value(proas IGNORE NULLS) OVER so_far AS proas,
        last_value(explorers IGNORE NULLS) OVER so_far AS explorers,
        last_value(changes.kahuna IGNORE NULLS) OVER so_far AS kahuna,
        last_value(routes IGNORE NULLS) OVER so_far AS routes,
        last_value(unsure IGNORE NULLS) OVER so_far AS unsure
    FROM changes JOIN games USING (game_id) JOIN players USING (game_id, player)
    WINDOW so_far AS (PARTITION BY game_id, player ORDER BY seq ROWS UNBOUNDED PRECEDING)
)
SELECT game_id, unnest(range(seq, next))::INTEGER AS seq, player,
    prestige::BIGINT AS prestige, vp::BIGINT AS vp,
    CASE WHEN tracks_resources THEN fish::BIGINT END AS fish,
    CASE WHEN tracks_resources THEN shells::BIGINT END AS shells,
    CASE WHEN has_moves THEN proas END AS proas,
    CASE WHEN has_moves THEN explorers END AS explorers,
    CASE WHEN has_moves THEN kahuna END AS kahuna,
    CASE WHEN has_moves THEN routes END AS routes,
    CASE WHEN has_moves THEN items::INTEGER END AS items,
    coalesce(unsure, false) AS unsure
FROM spells;
