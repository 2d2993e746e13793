"""Boxes that keep the user's choice when their options change, and from page to page.

Streamlit knows a choice only by its label, so it loses one whose label changes. Here the session
holds the options themselves, under `key`, and each list of options is a widget of its own.
"""

from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, TypeVar

import streamlit as st

from kula_log.support.text import printable

T = TypeVar("T", bound=Hashable)


def one_of(
    label: str,
    options: Iterable[T],
    key: str,
    name: Callable[[T], str] = str,
    on_change: Callable[[T], object] = lambda option: None,
    **look: Any,
) -> T | None:
    """Offer one option. Until one is chosen, and while that one is gone, it is the first.

    A page may choose by setting `key` in the session, and None there leaves the box empty.
    """
    listed, state = _by_label(options, name), st.session_state
    labels = {option: text for text, option in listed.items()}
    wanted = state.get(key, ())
    shown = None if wanted is None else labels.get(wanted, next(iter(listed), None))
    widget = f"{key}-{hash((*listed.items(), shown is None))}"

    def choose() -> None:
        if state[widget] in listed and listed[state[widget]] != state.get(key):  # not a repeat
            state[key] = listed[state[widget]]
            on_change(state[key])

    if state.get(widget, shown) != shown:
        state[widget] = shown
    index = None if shown is None else list(listed).index(shown)
    st.selectbox(label, listed, index, key=widget, on_change=choose, **look)
    return None if shown is None else listed[shown]


def any_of(
    label: str,
    options: Iterable[T],
    key: str,
    name: Callable[[T], str] = str,
    *,
    usual: Container[T] = (),
    if_gone: Callable[[T], T] | None = None,
    **look: Any,
) -> tuple[T, ...]:
    """Offer several options. Of those that the user has not decided on, the `usual` are chosen.

    A chosen one that is gone waits for its return, unless `if_gone` says what to show in its place.
    """
    options, state = list(options), st.session_state
    decided: dict[T, bool] = state.setdefault(key, {})
    if if_gone:
        for gone in [each for each in decided if decided[each] and each not in options]:
            del decided[gone]
            decided[successor := if_gone(gone)] = True
            options.append(successor)
    listed = _by_label(options, name)
    chosen = [text for text, each in listed.items() if decided.get(each, each in usual)]
    shown, widget = chosen[: look.get("max_selections")], f"{key}-{hash(tuple(listed.items()))}"

    def choose() -> None:
        decided.update({each: text in state[widget] for text, each in listed.items()})

    if set(state.get(widget, shown)) != set(shown):
        state[widget] = shown
    st.multiselect(label, listed, shown, key=widget, on_change=choose, **look)
    return tuple(listed[text] for text in shown)


def _by_label(options: Iterable[T], name: Callable[[T], str]) -> dict[str, T]:
    """Give each option a label of its own."""
    listed: dict[str, T] = {}
    for option in dict.fromkeys(options):
        label = wanted = printable(name(option))
        number = 1
        while label in listed:
            number += 1
            label = f"{wanted} ({number})"
        listed[label] = option
    return listed
