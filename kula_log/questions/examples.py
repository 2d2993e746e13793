"""Queries to start from in a SQL console. Those with `game_id` and `seq` lead into the replay."""

from typing import Final

EXAMPLES: Final = {
    "The gifts that paid most": """\
SELECT giver, recipient, size, kind, giver_prestige, recipient_vp, turn, origin, game_id, seq
FROM gifts JOIN games USING (game_id)
ORDER BY giver_prestige + recipient_vp DESC
LIMIT 50""",
    "Where the table and the log disagree": """\
SELECT severity, code, message, game_id, seq
FROM problems""",
    "The biggest comebacks": """\
SELECT title, origin, winners, comeback, lock_in_turn, turns, game_id
FROM measures JOIN games USING (game_id)
WHERE status = 'finished'
ORDER BY comeback DESC
LIMIT 50""",
    "Each person's record": """\
SELECT origin, person, count(*) AS games, sum(win_share) AS wins, round(avg(score), 1) AS score
FROM players JOIN games USING (game_id)
WHERE winners IS NOT NULL
GROUP BY ALL
ORDER BY wins DESC""",
    "Who gives to whom": """\
SELECT origin, giving.person AS giver, receiving.person AS recipient,
    count(*) AS items, sum(recipient_vp) AS vp
FROM gifts JOIN games USING (game_id)
JOIN players giving ON giving.game_id = gifts.game_id AND giving.player = gifts.giver
JOIN players receiving ON receiving.game_id = gifts.game_id AND receiving.player = gifts.recipient
GROUP BY ALL
ORDER BY vp DESC""",
    "Prestige by clause": """\
SELECT origin, ruleset, reason, why, sum(gained) AS prestige
FROM flows JOIN games USING (game_id)
WHERE track = 'prestige'
GROUP BY ALL
ORDER BY origin, ruleset, prestige DESC""",
    "The most travelled kula items": """\
SELECT kind, size, first_holder, last_holder, times_given, origin, game_id, seq
FROM kula JOIN games USING (game_id)
ORDER BY times_given DESC
LIMIT 50""",
    "The costliest mistakes of the latest games": """\
SELECT title, turn, player, made, better, round(loss, 2) AS loss, doubtful, game_id, seq
FROM (FROM games ORDER BY date DESC, game_id LIMIT 10), decisions(game_id)
WHERE mistake
ORDER BY loss DESC""",
    "The scribe's notes": """\
SELECT detail AS note, turn, game_id, seq
FROM events
WHERE type = 'note'""",
}
