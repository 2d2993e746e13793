"""The Open page shows how a score sheet was read, and offers the choice that it leaves open."""

from playwright.sync_api import expect

SHEET = """<b>Friday</b>
Round,Ana prestige,Ana VP,Ben prestige,Ben VP,Mood
1,4,6,3,9,good
2,8,9,5,12,
3,9,9,10,12,tense
"""


def test_a_sheet_with_two_readings_is_settled_by_a_click(dashboard, visit):
    page = visit(dashboard(), "open", size=(820, 1180))
    upload = {"name": "friday.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_role("cell", name="<b>Friday</b> title")).to_be_visible()
    expect(page.get_by_role("cell", name="tense not read")).to_be_visible()
    page.get_by_role("button", name="gains").click()
    expect(page.get_by_text("Ana wins").first).to_be_visible()  # as running totals, Ben would
