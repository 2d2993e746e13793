"""Self-play in bulk: runs of games, sweeps over settings, and tournaments of bots."""
