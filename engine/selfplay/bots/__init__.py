"""The bots that come with the toolkit, by name."""

from typing import Final

from engine.selfplay.bots.bot import Bot, RandomBot
from engine.selfplay.bots.default import DefaultBot, GenerousBot, MerchantBot, TakerBot
from engine.selfplay.bots.searcher import SearcherBot

BOTS: Final[dict[str, type[Bot]]] = {
    bot.name: bot
    for bot in (RandomBot, DefaultBot, GenerousBot, TakerBot, MerchantBot, SearcherBot)
}
