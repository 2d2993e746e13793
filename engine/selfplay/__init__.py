"""Self-play: a reconstruction of the whole game, and the bots that play it."""
