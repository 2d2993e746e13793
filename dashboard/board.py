"""The replay board on the page. It steps in the browser, and reports where it comes to rest."""

from functools import cache, lru_cache
from hashlib import blake2b
from pathlib import Path

import msgspec
import streamlit as st
from jinja2 import Template
from streamlit.components.v2.types import ComponentRenderer

from dashboard import page_state
from engine.replay import Replay
from kula_log.render.board.reel import REEL, reel


def board(result: Replay) -> int:
    """Show the board, and return the event at which it last rested."""
    events, cue, resting = len(result.events), page_state.cue(), st.session_state.get("seq")
    seq = events if resting is None else min(resting, events)
    drawing, drawn = _drawn(result, seq // REEL)
    # The data leaves out `seq`. It is then the same after a step, and Streamlit does not resend it.
    address = page_state.address(st.session_state.link)
    data = {"address": address, "cue": cue._asdict(), "drawing": drawing, "reel": drawn}
    _component()(key="board", data=data, on_place_change=_note_place)
    return seq


def _note_place() -> None:
    place = st.session_state.board.get("place")
    if place and place["cue"] == page_state.cue().number:  # or else a later order has overtaken it
        st.session_state.seq = max(0, int(place["seq"]))


@lru_cache(maxsize=8)
def _drawn(result: Replay, number: int) -> tuple[str, str]:
    encoded = msgspec.json.encode(reel(result, number))
    return blake2b(encoded, digest_size=8).hexdigest(), encoded.decode()


@cache
def _component() -> ComponentRenderer:
    assets = Path(__file__).with_name("assets")
    html, css, js = (
        (assets / f"board.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    return st.components.v2.component("replay_board", html=Template(html).render(), css=css, js=js)
