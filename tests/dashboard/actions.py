"""What a person does on a page, for the tests in Chromium."""

import csv

from benchmarks.driving import settle


def choose(page, label, option, *, typed=False):
    """A long list draws only its first rows, so a later option must be `typed`."""
    settle(page)  # a script that is still running would close the list
    box = page.get_by_role("combobox", name=label).first
    stays_open = box.evaluate("box => !!box.closest('[data-testid=stMultiSelect]')")
    box.click()
    if typed:
        page.keyboard.type(option)
    page.get_by_role("option", name=option).click()
    if stays_open:  # in a box for one choice, this key would clear it
        page.keyboard.press("Escape")
    settle(page)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    settle(page)


def download(page):
    """Return the name and the rows of the page's first CSV."""
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download CSV").first.click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return started.value.suggested_filename, list(csv.DictReader(file))


def click_row(page, row=0, within=None):
    """The grid is a canvas that ignores clicks until it has drawn, and gives no sign of that."""
    settle(page)  # or the click may land on the rows of the run before
    grid, before = (within or page).get_by_test_id("stDataFrame"), page.url
    for _ in range(100):
        # In one call, since the grid may go at any moment once a click has been taken.
        boxes = grid.evaluate_all("grids => grids.map(grid => grid.getBoundingClientRect())")
        if page.url != before or not boxes:
            return
        if (box := boxes[0])["width"]:
            page.mouse.click(box["x"] + 90, box["y"] + 52 + 35 * row, delay=50)
        page.wait_for_timeout(1000)


def run_query(page, query):
    settle(page)  # or what the last run sends may replace the text
    page.get_by_role("textbox", name="Query").fill(query)
    page.get_by_role("button", name="Run").click()
