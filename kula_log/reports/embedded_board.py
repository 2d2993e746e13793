"""The replay board inside a page that has no server: a report to send, or a notebook's output."""

import gzip
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Final

import msgspec
from markupsafe import Markup
from msgspec import Struct

from engine.replay import Replay
from kula_log.render.board.reel import board_sources, reel
from kula_log.render.wording import origin_label
from kula_log.reports.commentary import commentary
from kula_log.reports.html_page import render
from kula_log.simulation.reviewing import review

# Several times what a real game has. A longer log would make a file too large to open.
MOST_EVENTS: Final = 3000


class EmbeddedBoard(Struct, frozen=True):
    """What `embedded_board.html` needs."""

    frame: Markup
    css: Markup
    script: Markup
    script_hash: str  # as a Content-Security-Policy names it
    reel: str  # JSON, gzipped since it is very repetitive, in Base64


def can_embed(result: Replay) -> bool:
    return bool(result.names) and len(result.events) <= MOST_EVENTS


def embedded_board(result: Replay, *, notes: bool) -> EmbeddedBoard:
    frame, css, script = board_sources()
    script += (files("kula_log.reports") / "templates" / "embedded_board.js").read_text("utf-8")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    drawn = reel(result, commentary(review(result)), size=MOST_EVENTS + 1, notes=notes)
    packed = b64encode(gzip.compress(msgspec.json.encode(drawn), mtime=0)).decode()
    return EmbeddedBoard(Markup(frame), Markup(css), Markup(script), f"sha256-{digest}", packed)


def notebook_html(result: Replay) -> str | None:
    """Return the board in a frame, which keeps its keys and styles from the notebook's own."""
    if not can_embed(result):
        return None
    page = render(
        "notebook.html",
        title=result.game.title,
        origin=origin_label(result.header),
        board=embedded_board(result, notes=True),
    )
    frame = (
        '<iframe title="Replay" sandbox="allow-scripts" width="100%" height="720"'
        ' style="border: 0" srcdoc="{}"></iframe>'
    )
    return str(Markup(frame).format(page))
