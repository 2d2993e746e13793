"""What each measure of a sweep means, for a reader who meets it in a table."""

from typing import Final

GLOSSARY: Final = {
    "turns": "The length of a game, without the opening.",
    "ended, unfinished": (
        "The share of games with each ending. An unfinished game gives no other measure."
    ),
    "highest and mean final prestige": "The highest and the mean of a game's players, at its end.",
    "overshoot": "How far the highest prestige is past the track's end, if that ended the game.",
    "last-turn share": "The share of all prestige that was gained in the last turn.",
    "margin": "The gap between the best score and the second, as a share of the best.",
    "lead changes": "How often the leader changed, by the score as if each turn were the last.",
    "lock-in": (
        "How far through the game the winner took the lead for good. 100% is the last turn."
    ),
    "runaway": "The share of games won by the player who led halfway through.",
    "wins from a seat": "The share of games won from that seat. A shared win is split.",
    "gifts": "The gifts in a game, without the returns.",
    "return rate": "The share of gifts that were answered with a return.",
    "turn of the first gift": "The turn in which anyone first gave a gift.",
    "routes claimed": "The share of the board's routes that were explored by the end.",
}
