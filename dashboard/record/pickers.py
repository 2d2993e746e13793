"""The controls that the Record page's forms are made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard import widgets
from engine.events import TRACKS, Change
from engine.limits import MAX_NAME, MAX_NUMBER, MAX_TEXT
from engine.words import fold
from kula_log.recording.live_game import LiveGame
from kula_log.render.wording import TRACK_NAMES


class IncompleteError(Exception):
    """The form lacks something. The message says what to do next."""


@dataclass(frozen=True)
class Form:
    """One entry being made. If the table `bent` a rule, illegal choices are offered too."""

    table: LiveGame
    name: str
    bent: bool

    def key(self, *parts: object) -> str:
        """Name a control. It starts afresh when any of `parts` changes."""
        return f"record-{self.name}-{self.bent}-{parts!r}"

    def pick(
        self, label: str, options: Iterable[str], *after: object, default: str | None = None
    ) -> str:
        """Return the choice. A lone option is chosen already. `after` is what it depends on."""
        offered = list(options)
        if not offered:
            raise IncompleteError(f"{label}: there is nothing to choose from yet.")
        chosen = st.pills(
            label,
            offered,
            default=offered[0] if len(offered) == 1 else default,
            required=True,
            format_func=widgets.plain,
            key=self.key(label, *after),
            wrap=True,
        )
        if chosen is None:
            raise IncompleteError(f"Choose first: {label.lower()}.")
        return chosen

    def player(self, label: str, may: Callable[[LiveGame, str], bool] | None = None) -> str:
        players = self.table.header.players
        return self.pick(label, (n for n in players if self.bent or not may or may(self.table, n)))

    def islands(
        self,
        label: str,
        onward: Callable[[Sequence[str]], Iterable[str]],
        *after: object,
        most: int | None = None,
        may_be_new: bool = False,
    ) -> list[str]:
        """Gather islands a tap at a time. `onward` gives those that may follow the ones so far."""
        key = self.key(label, *after)
        path: list[str] = st.session_state.setdefault("record_paths", {}).setdefault(key, [])
        step = len(path)

        def add(control: str) -> None:
            name = " ".join((st.session_state[control] or "").split())
            if name and len(path) == step:
                path.append(next((i for i in self.table.islands if fold(i) == fold(name)), name))

        def step_back() -> None:
            del path[step - 1 :]

        if path:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"{label}: **{' → '.join(map(widgets.plain, path))}**", width="content")
                st.button(
                    "Back", key=f"{key}-back-{step}", icon=":material/undo:", on_click=step_back
                )
        if step == most:
            return list(path)
        anywhere = (island for island in sorted(self.table.islands) if island not in path[-1:])
        if offered := list(anywhere if self.bent else onward(path)):
            st.pills(
                "On to" if path else label,
                offered,
                format_func=widgets.plain,
                key=f"{key}-{step}",
                on_change=add,
                args=(f"{key}-{step}",),
                wrap=True,
            )
        if (may_be_new or self.bent or not self.table.islands) and not self.table.header.islands:
            st.text_input(
                "A new island",
                max_chars=MAX_NAME,
                placeholder="Its name, then Enter",
                key=f"{key}-new-{step}",
                on_change=add,
                args=(f"{key}-new-{step}",),
                width=320,
            )
        return list(path)

    def number(self, label: str, *after: object, **options: Any) -> int:
        limits: dict[str, Any] = {"min_value": -MAX_NUMBER, "max_value": MAX_NUMBER, "value": 0}
        return int(st.number_input(label, step=1, key=self.key(label, *after), **limits | options))

    def changes(self, actor: str | None) -> tuple[Change, ...]:
        """Ask what the table paid and charged: to the actor, and to whoever else is chosen."""
        mine = self._change(actor) if actor else ()
        others = [name for name in self.table.header.players if name != actor]
        chosen = st.pills(
            "Others who gain or lose" if actor else "Who gains or loses",
            others,
            selection_mode="multi",
            format_func=widgets.plain,
            key=self.key("others", actor),
            wrap=True,
        )
        return (*mine, *(one for name in others if name in chosen for one in self._change(name)))

    def _change(self, name: str) -> tuple[Change, ...]:
        *columns, last = st.columns(len(TRACKS) + 1)
        amounts: dict[str, Any] = {}
        for column, track in zip(columns, TRACKS, strict=True):
            with column:
                amounts[track] = self.number(f"{widgets.plain(name)}: {TRACK_NAMES[track]}")
        why = last.text_input(
            "For", max_chars=MAX_TEXT, placeholder="optional", key=self.key("why", name)
        )
        return (Change(name, why=why.strip(), **amounts),) if any(amounts.values()) else ()
