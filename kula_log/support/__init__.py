"""Plumbing that knows nothing of the game: escaping, decoding, atomic writes and workers."""
