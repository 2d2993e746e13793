"""The bot that searches ahead."""

from engine.selfplay.bots.default import DefaultBot


class SearcherBot(DefaultBot):
    """Plays its best few options out."""

    name = "searcher"
