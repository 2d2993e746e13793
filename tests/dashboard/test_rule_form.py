"""Editing rules on the What-if page, in Chromium."""

from playwright.sync_api import expect

import kula_log as k
from benchmarks.driving import settle
from engine.rule_changes import model_of
from kula_log.support.files import samples_folder


def saved(page):
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Save these rules").click()
    return k.load_rules(started.value.path())


def upload(page, text):
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
    page.locator("input[type=file]").set_input_files(file)


def test_a_clause_is_added_corrected_and_saved_and_a_file_is_loaded(samples_dashboard, visit):
    page = visit(samples_dashboard, "whatif")
    page.get_by_role("button", name="Add a clause").click()
    when = page.get_by_role("textbox", name="Only when")
    expect(when).to_have_count(1)
    when.fill("gfts % 2 == 0")  # and no Enter
    expect(page.get_by_role("alert").filter(has_text='Did you mean "gifts"?')).to_be_visible()
    when.fill("gifts % 2 == 0")
    expect(page.get_by_text('The clause "clause 1" is new')).to_be_visible()
    page.get_by_text("The track has no end").click()
    expect(page.get_by_role("heading", name="The track has no end")).to_be_visible()
    rules, pair = saved(page), k.Clause(on="gift", to="giver", when="gifts % 2 == 0", prestige=1)
    assert (rules.clauses, rules.track_end) == ({"clause 1": pair}, None)

    page.get_by_text("Load a rule file").click()
    revision = samples_folder() / "revisions/2007-09-12.toml"
    upload(page, f"extends = '{revision}'")
    expect(page.get_by_text("An uploaded file cannot extend another")).to_be_visible()
    upload(page, revision.read_text())
    expect(page.get_by_text('The clause "fee_paid"')).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Remove this clause").first.click()
    expect(page.get_by_text('The clause "fee_paid"')).to_have_count(0, timeout=15000)
    rules = saved(page)
    assert (list(rules.clauses), rules.off) == (["fee_earned", "visit"], ("held",))
    assert model_of(rules)["visit_prestige"] == 0
