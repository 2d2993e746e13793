"""Judging a game: hindsight, win chances and decisions. It returns data, and no words."""
