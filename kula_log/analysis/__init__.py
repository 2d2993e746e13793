"""Analyses of games. They return data and draw nothing."""
