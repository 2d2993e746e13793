"""The Record page with a game under way: the pegs, the last event, and the next one."""

import streamlit as st

from dashboard import page_state, widgets
from dashboard.pages import page
from dashboard.record import forms
from dashboard.record.pickers import Form, IncompleteError
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.replay import Replay
from engine.words import count
from kula_log.recording import messages
from kula_log.recording.page_session import Sitting
from kula_log.render.colours import seat_marks
from kula_log.render.narration import narrate, outcome
from kula_log.render.wording import ASSUMED_BRACKETS
from kula_log.support.escaping import printable

UNDO = "Undo"


def show(sitting: Sitting) -> None:
    number, result = sitting.form, sitting.recorder.result
    _standings(result)
    # One container, however much it holds, so that the controls below keep their place.
    with st.container():
        for remark in sitting.remarks:
            widgets.notice(remark, "warning")
        _last_event(sitting, result)
        if result.status == "finished":
            _ending(sitting, number, result)
    _next_event(sitting, number)


def _standings(result: Replay) -> None:
    marks = seat_marks(result.header.players)
    columns = st.columns(len(result.players), gap="xsmall", border=True)
    for column, player in zip(columns, result.players, strict=True):
        colour, glyph = marks[player.name]
        lines = [
            f':color[{glyph}]{{foreground="{colour}"}} **{widgets.plain(player.name)}**',
            f"**{player.prestige}**&nbsp;prestige · **{player.vp}**&nbsp;VP",
        ]
        if player.shells is not None:
            lines.append(f"{player.fish} fish · {count(player.shells, 'shell')}")
        if player.kula:
            lines.append(f":small[{', '.join(map(str, player.kula))}]")
        column.markdown("  \n".join(lines))


def _last_event(sitting: Sitting, result: Replay) -> None:
    beats = narrate(result)
    enhanced = len(beats) > 1 and beats[-2].event.type == "enhance"
    with st.container(key="record-last", gap="xsmall"):
        for beat in beats[-2 if enhanced else -1 :]:
            line = widgets.plain(sitting.recorder.table.wording(beat.event))
            told = [beat.text] * (beat.event.type == "rot") + [str(peg) for peg in beat.pegs]
            st.markdown("  \n".join([f"Last saved: **{line}**", *map(widgets.plain, told)]))
            for problem in beat.problems:
                widgets.notice(problem.message, "warning")


def _ending(sitting: Sitting, number: int, result: Replay) -> None:
    recorder = sitting.recorder
    widgets.notice(outcome(result), "success")
    if result.rules.assumes_brackets:
        st.caption(ASSUMED_BRACKETS)
    with st.container(horizontal=True):
        if messages.may_play_on(recorder.table) and st.button("The table plays on", f"on-{number}"):
            sitting.play_on(number)
            st.rerun()
        opened = page_state.library().path
        if opened is None or not recorder.path.is_relative_to(opened):
            widgets.text(f"To study it: kula dashboard {recorder.path}", caption=True)
        elif st.button("See the post-mortem", f"study-{number}", type="primary"):
            page_state.library().refresh(now=True)
            st.switch_page(page("postmortem"), query_params={"game": result.game.id})


def _next_event(sitting: Sitting, number: int) -> None:
    table = sitting.recorder.table
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(widgets.plain(messages.situation(table)), anchor=False)
        bent = st.toggle("The table bent a rule", key=f"record-bent-{number}")
    offered = forms.on_offer(table, bent=bent)
    try:
        action = Form(table, str(number), bent).pick(
            "What happened",
            [*offered, *[UNDO] * bool(table.events)],
            default="Explore" if table.state.turn == 0 and "Explore" in offered else None,
        )
    except IncompleteError:
        return
    if action == UNDO:
        _undo(sitting, number)
        return

    events: forms.Events = ()
    with st.container():
        try:
            events, lacking = offered[action](Form(table, f"{number}-{action}", bent)), ""
        except IncompleteError as error:
            lacking = str(error)
    # Never disabled: the tap that leaves a text box must also be able to record its text.
    with st.container(key="record-go", horizontal=True, vertical_alignment="center"):
        tapped = st.button("Record", f"record-{number}", type="primary", width=200)
        with st.container(gap="xsmall"):
            if lacking:
                widgets.text(lacking, caption=True)
            elif (events := _vetted(sitting, events, bent=bent)) and tapped:
                sitting.record(number, events)
                st.session_state.pop("record_paths", None)
                st.rerun()


def _vetted(sitting: Sitting, events: forms.Events, *, bent: bool) -> forms.Events:
    """Show what would be written, and return it. If it cannot be, say why and return nothing."""
    table = sitting.recorder.table
    try:
        events = messages.as_allowed(table.state, events) if bent else events
        after = preview(table.state, *events)
    except IllegalEventError as error:
        widgets.notice(
            error.cause + ' To let it stand, turn on "The table bent a rule".' * error.may_stand,
            "error",
        )
        return ()
    st.text("\n".join(printable(table.wording(event)) for event in events))
    doubts = [warning.message for warning in after.journal.warnings]
    doubts += (
        doubt for doubt in messages.cautions(table, events) if doubt != messages.NOT_FOR_KULA
    )
    if after.finished_by == "prestige" and not table.state.finished_by:
        doubts.append("This rot finishes the game. You can still let the table play on.")
    for doubt in doubts:
        widgets.text(doubt, caption=True)
    return events


def _undo(sitting: Sitting, number: int) -> None:
    with st.container(key="record-go", horizontal=True, vertical_alignment="center"):
        tapped = st.button("Take it back", f"undo-{number}", type="primary", width=200)
        table = sitting.recorder.table
        st.text(printable(table.wording(table.events[-1])))
    if tapped:
        sitting.take_back(number)
        st.rerun()
