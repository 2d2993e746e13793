"""Answers in words and figures, for the terminal, the dashboard and the report alike."""

from typing import Final

from msgspec.structs import asdict

from engine.words import count, join
from kula_log.analysis.stats import Estimate, rounded_ends
from kula_log.questions.answers import Answer, Section
from kula_log.questions.census import Census
from kula_log.questions.filters import Filters

BY_BOTS: Final = (
    "Simulated games are played by bots on a reconstruction with assumed numbers. They show what"
    " the rules allow, not what people do."
)
INVENTED: Final = "Invented games were played by nobody, and are no evidence about the game."
TOO_FEW: Final = "Most figures need two games or more to have an interval."


def filter_words(filters: Filters) -> str:
    """Return "4 players; tag group club", or nothing if any game will do."""
    wanted = (
        join((f"rules {label}" for label in filters.rulesets), "or"),
        join((count(players, "player") for players in filters.player_counts), "or"),
        join((f"origin {origin}" for origin in filters.origins), "or"),
        *(f"tag {tag} {value or ''}".strip() for tag, value in filters.tags),
    )
    return "; ".join(filter(None, wanted))


def left_out(census: Census) -> str | None:
    """Say how many of the matching games do not count."""
    kinds = [f"{games:,} {kind}" for kind, games in census.left_out.items() if games]
    noun = "game" if sum(census.left_out.values()) == 1 else "games"
    return f"Left out: {join(kinds)} {noun}." if kinds else None


def nothing_counts(census: Census) -> str:
    """Say why an answer is empty, and what to do."""
    if census.left_out["unfinished"] or census.left_out["partial"]:
        return "No whole, finished game matches. Try --include unfinished or --include partial."
    if census.left_out["broken"]:
        return 'Every game that matches is broken. "kula check" says what to fix.'
    return (
        "No game matches. To see what there is:"
        ' kula sql "SELECT origin, ruleset, player_count, count(*) FROM games GROUP BY ALL"'
    )


def answer_summary(answer: Answer) -> dict[str, object]:
    """Return what `kula ask --json` prints."""
    question, census = answer.question, answer.census
    return {
        "name": question.name,
        "number": question.number,
        "question": question.title,
        "note": question.note,
        "groups": [asdict(group) | {"games": games} for group, games in census.groups.items()],
        "left_out": census.left_out,
        "figures": answer.rows(),
        "sweeps": question.sweeps,
    }


def cautions(census: Census) -> list[str]:
    origins = {group.origin for group in census.groups}
    wanted = {
        BY_BOTS: "simulated" in origins,
        INVENTED: "invented" in origins,
        TOO_FEW: 1 in census.groups.values(),
    }
    return [caution for caution, applies in wanted.items() if applies]


class Figures:
    """Writes a section's estimates, all to the same number of places."""

    def __init__(self, section: Section) -> None:
        every = [estimate for line in section.lines for estimate in line.estimates.values()]
        if section.part.is_share:
            self._scale, self._sign = 100, "%"
            self._places = 1 if max(estimate.n for estimate in every) >= 500 else 0
        else:
            self._scale, self._sign = 1, ""
            self._places = 1 if max(abs(estimate.value or 0) for estimate in every) >= 5 else 2

    def number(self, value: float | None) -> str:
        if value is None:
            return ""
        least = 10**-self._places
        if 0 < value * self._scale < least / 2:  # what is rare must not read as never
            return f"<{least:.{self._places}f}{self._sign}"
        return f"{self._digits(value * self._scale)}{self._sign}"

    def interval(self, estimate: Estimate) -> str:
        """Return "21% to 30%", or nothing if the figure has no interval."""
        ends = rounded_ends(estimate, self._places, self._scale) or ()
        return " to ".join(f"{self._digits(end)}{self._sign}" for end in ends)

    def brackets(self, estimate: Estimate, games: int) -> str:
        """Return "(21-30) n=12", to follow the value. n is left out if it is all the `games`."""
        sample = f"n={estimate.n:,}" if estimate.n != games else ""
        if not (ends := rounded_ends(estimate, self._places, self._scale)):
            return sample
        between = " to " if ends[0] < 0 else "-"
        return f"({between.join(map(self._digits, ends))}) {sample}".rstrip()

    def _digits(self, scaled: float) -> str:
        return f"{scaled:z,.{self._places}f}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
