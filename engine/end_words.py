"""What the free text of an `end` line says of the result.

It is read here and not by the readers, since the text is a part of the game's id.
"""

import re
from collections.abc import Sequence
from typing import Final

from engine.words import fold

_ABANDONED: Final = re.compile(
    r"(?<!not )(?<!nearly )(?<!almost )\b((aband\w+|abort\w*|cancell?ed)\b(?! (his|her|their) )"
    r"|called (it )?off|unfinished"
    r"|incomplete|dnf|no (result|winner)|(nobody|no one) (won|wins)|to be continued"
    r"|adjourned|(not|never|n't) (finish|complete)\w*)\b|n't finish"
    r"|^(we |the table )?(gave|given) up\b"
)
# In these, @ stands for one or more players' names.
_HOW: Final = (
    r"( (the game|it|easily|narrowly|again))?( (with|by|on|after|in|as|at|[0-9])\b.*| [0-9].*)?"
)
_WINS: Final = re.compile(
    rf"(.* (and|so|but|then) )?@ (both |all )?(wins?|won|has won|takes it|took it"
    rf"|by [0-9]+( points?| vp)?|(is|are|was|were) (the )?winners?"
    rf"|(shares?|shared) the (win|victory)|(tie|tied) for (first|the win)){_HOW}"
    rf"|(the |game |a )?(winners?( is| are| was| were)?|won by|(win|victory) (for|to)) @{_HOW}"
)
_OF_THE_RESULT: Final = re.compile(
    r"\b(w[io]n\w*|victor\w*|los(t|es?|er)|beat\w*|conced\w+|resign\w*|tie[ds]?|dr[ae]wn?)\b"
)


def speaks_of_the_result(text: str) -> bool:
    return bool(_OF_THE_RESULT.search(fold(text)))


def is_abandoned(text: str) -> bool:
    return bool(_ABANDONED.search(fold(text)))


def named_winners(text: str, players: Sequence[str]) -> tuple[str, ...]:
    """Return whom one of the text's phrases plainly calls the winners, as "Ben wins" does."""
    keys = sorted(map(fold, players), key=len, reverse=True)
    name = rf"(?<!\w)(?:{'|'.join(map(re.escape, keys))})(?![\w'])"
    groups: list[list[str]] = []

    def mark(names: re.Match[str]) -> str:
        groups.append(re.findall(name, names[0]))
        return "@"

    plain = re.sub(r"(winners?) ?[:=-] ?", r"\1 ", fold(text).replace("@", "at"))
    marked = re.sub(rf"{name}(?:(?:,? and |, ?| ?[&+/] ?){name})*", mark, plain)
    marked = re.sub(r"@ \([^()@]*\)(?= \w)", "@", marked)  # as in "Ben (120) wins"
    for phrase in re.split(r"[,;:.!()#–—]|(?:^| )- ", marked):
        if "?" not in phrase and (found := _WINS.fullmatch(phrase.strip())):
            named = groups[(found[1] or "").count("@")]
            return tuple(player for player in players if fold(player) in named)
        del groups[: phrase.count("@")]
    return ()
