"""Whatever a release offered is still offered. More may be added."""

import json

import pytest

from tests.release.surface import FROZEN, RELEASE_2, SECTIONS, arguments_of, describe

RELEASES = [
    json.loads((folder / "surface.json").read_text(encoding="utf-8"))
    for folder in (FROZEN / "release", RELEASE_2)
]


def breaks(released, current):
    """Yield each promise that is gone, and each requirement that is new."""
    for subject, facts in released.items():
        if subject not in current:
            yield f"{subject} is gone"
            continue
        for fact in facts:
            if fact not in current[subject] and not fact.startswith("requires "):
                yield f"{subject} has lost: {fact}"
        for fact in current[subject]:
            if fact not in facts and fact.startswith("requires "):
                yield f"{subject} now {fact}"


@pytest.mark.parametrize("section", SECTIONS)
def test_nothing_released_is_removed_or_changed(section):
    current = describe(section)
    found = [each for release in RELEASES for each in breaks(release[section.__name__], current)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("later", "is_break"),
    [
        (lambda path, game=None, strict=False: None, False),
        (lambda path="", game=None: None, False),
        (lambda path: None, True),
        (lambda log, game=None: None, True),
        (lambda path, game=1: None, True),
        (lambda path, *, game=None: None, True),
        (lambda path, strict=False, game=None: None, True),
        (lambda path, game=None, *, strict: None, True),
    ],
)
def test_only_a_change_that_could_stop_a_caller_is_a_break(later, is_break):
    released = {"read": list(arguments_of(lambda path, game=None: None))}
    assert any(breaks(released, {"read": list(arguments_of(later))})) == is_break
