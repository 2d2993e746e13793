"""The story of one game, as data."""
