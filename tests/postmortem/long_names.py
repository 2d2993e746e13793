"""A game whose five players have names of 24 letters, and a way to find text that overprints."""

from engine.selfplay.play import NAMES
from kula_log.support.files import samples_folder

OVERPRINTED = """() => [...document.querySelectorAll('svg.marks')].flatMap(svg => {
    const shown = [...svg.querySelectorAll('text')]
        .filter(text => text.checkVisibility({opacityProperty: true}) && text.textContent)
        .filter(text => !text.getAttribute('transform').includes('rotate'))  // its box is too wide
        .map(text => [text.textContent, text.getBoundingClientRect()]);
    return shown.flatMap(([words, a], at) => shown.slice(0, at)
        .filter(([, b]) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3)
        .map(([other]) => [words, other]));
})"""


def long_named(folder):
    text = (samples_folder() / "simulated-5-players.jsonl").read_text("utf-8")
    for name in NAMES:
        text = text.replace(name, f"Christopher{name:w>13}")
    (folder / "long.jsonl").write_text(text, "utf-8")
    return folder / "long.jsonl"
