"""A review as the board tells it, and that board in a report to send or a notebook's output."""

import gzip
from base64 import b64encode
from collections import Counter, defaultdict
from hashlib import sha256
from typing import Final

import msgspec
from markupsafe import Markup

from engine.replay import Replay
from engine.words import count
from kula_log.analysis.review.decisions import Decision
from kula_log.analysis.review.result import Review
from kula_log.render.board.frames import (
    Commentary,
    Mark,
    ShownChance,
    ShownDecision,
    board_frames,
    board_sources,
)
from kula_log.render.document import MOST_EVENTS, Document, EmbeddedBoard
from kula_log.render.html_page import html_page
from kula_log.reports.review import moments as words
from kula_log.reports.review.document import doubtful, missing
from kula_log.simulation.reviewing import review


def commentary(review: Review, *, can_branch: bool = False) -> Commentary:
    if not review.result.names:
        return Commentary()
    choices = defaultdict(list)
    for number, decision in enumerate(review.decisions):
        choices[decision.seq].append(_choice(number, decision))
    marks = _marks(review)
    kinds = Counter(mark.kind for each in marks.values() for mark in each)
    nouns = {"mistake": "mistake", "kingmaking": "kingmaking move"}
    rows = () if review.result.known.only_final_totals else review.chances
    doubt = doubtful(review) if rows else None
    return Commentary(
        chances=[[ShownChance(n, words.percent(n)) for n in row.values()] for row in rows],
        marks=marks,
        choices=choices,
        tally=", ".join(count(number, nouns[kind]) for kind, number in kinds.items()),
        caveat=words.BOTS_CAVEAT,
        doubtful=doubt is not None,
        limits=[*filter(None, [doubt]), *missing(review)],
        can_branch=can_branch,
    )


def _marks(review: Review) -> dict[int, list[Mark]]:
    marks = defaultdict(list)
    for decision in review.mistakes:
        told = words.of_mistake(review, decision)
        label, text = "mistake", told.text
        if decision.passed:  # it stands at the next event, which may be another player's
            label = f"after {decision.player}'s mistake"
            text = f"Just before this: {told.headline} {text}"
        marks[decision.seq].append(Mark("mistake", label, text))
    for move in words.told_hindsight(review):
        if move.kingmaking:
            text = f"{words.loses_either_way(review.result, move.player)}."
            without = words.without(review.result, move)
            if not any(without in mark.text for mark in marks[move.seq]):  # a mistake's may say it
                text = f"{without} {text}"
            marks[move.seq].append(Mark("kingmaking", "kingmaking", text))
    return marks


def _choice(number: int, decision: Decision) -> ShownDecision:
    name, every = decision.player, (decision.made, *decision.alternatives)
    favourites = [max(option.chances, key=option.chances.__getitem__) for option in every]
    options = []
    for option, favourite in zip(every, favourites, strict=True):
        chances = {player: words.percent(chance) for player, chance in option.chances.items()}
        # A player who loses anyway may still be choosing the winner.
        matters = favourite != name and len({*favourites} - {name}) > 1
        aside = f"{favourite} {chances[favourite]}" if matters else ""
        options.append((words.option_label(decision, option), chances[name], aside))
    if decision.passed:
        heading = f"Before this, {name} passed up a {decision.kind}: {name}'s win chances"
    else:
        after = (
            "after its likely answer" if decision.kind == "gift" else "once the exchange is over"
        )
        heading = f"{name}'s win chance with each option, {after}"
    return ShownDecision(number, heading, options, open=decision.is_mistake or not decision.passed)


# The board keeps its styles in a shadow root, as it does in the dashboard.
_MARKUP: Final = Markup(
    '<div id="board" data-frames="{frames}"><template><style>{css}</style>{frame}</template></div>'
    '<p id="no-board" class="notice">The replay needs JavaScript and a browser from 2023 or later.'
    ' If this is a preview, open the file in a browser.</p><script type="module">{script}</script>'
)


def can_embed(result: Replay) -> bool:
    return bool(result.names) and len(result.events) <= MOST_EVENTS


def embedded_board(result: Replay, *, notes: bool, caveat: str = "") -> EmbeddedBoard:
    """Return the board for a page. One that says nothing else of win chances gives a `caveat`."""
    frame, css, script = board_sources()
    digest = b64encode(sha256(script.encode()).digest()).decode()
    told = msgspec.structs.replace(commentary(review(result)), caveat=caveat)
    drawn = board_frames(result, told, size=MOST_EVENTS + 1, notes=notes)
    packed = b64encode(gzip.compress(msgspec.json.encode(drawn), mtime=0)).decode()
    parts = {"frame": Markup(frame), "css": Markup(css), "script": Markup(script)}
    return EmbeddedBoard(_MARKUP.format(frames=packed, **parts), f"sha256-{digest}")


def notebook_html(result: Replay) -> str | None:
    """Return the board in a frame, which keeps its keys and styles from the notebook's own."""
    if not can_embed(result):
        return None
    board = embedded_board(result, notes=True, caveat=words.BOTS_CAVEAT)
    page = html_page(Document.of_game(result, [board]))
    frame = (
        '<iframe title="Replay" sandbox="allow-scripts" width="100%" height="720"'
        ' style="border: 0" srcdoc="{}"></iframe>'
    )
    return str(Markup(frame).format(page))
