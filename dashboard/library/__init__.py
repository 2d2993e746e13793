"""The catalogue of what the user opened: a log, a folder or an archive, and their uploads."""

from dashboard.library.game_finder import Found
from dashboard.library.game_list import GameLink, GameList, GameSummary
from dashboard.library.library import Library

__all__ = ["Found", "GameLink", "GameList", "GameSummary", "Library"]
