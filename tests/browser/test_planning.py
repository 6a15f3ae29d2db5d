"""A student plans a degree, an adviser approves it, and a change ends the approval."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.steps import click, sign_in
from tests.plans import grade, make_place
from tests.programmes import took


def drag(page, grip, term):
    grip.hover()
    page.mouse.down()
    box = term.bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 20, steps=3)
    page.mouse.up()


def test_a_student_plans_a_degree_and_an_adviser_approves_it(live_server, new_page, teacher, student):
    place, page = make_place(teacher, student), new_page()
    grade(place, took(1, "MA101", "A"), took(1, "CS100", "B"))
    sign_in(page, student, live_server.url)
    page.goto(live_server.url)
    click(page, "Plan your degree")
    click(page, "Start a plan")
    said, grip = page.locator("#board-status"), page.get_by_role("button", name="Move CS200").first

    page.get_by_role("searchbox").fill("data str")
    expect(said).to_have_text("1 subject to choose from.")
    click(page, "Add CS200")
    expect(said).to_contain_text("CS200 Data structures is now in Spring 2025.")
    drag(page, grip, page.locator("#term-4"))
    expect(page.locator("#term-4")).to_contain_text("CS200")
    grip.focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(said).to_contain_text("is now in Spring 2025.")
    expect(grip).to_be_focused()

    click(page, "Fill the remaining terms")
    expect(said).to_contain_text("The plan meets every rule.")
    click(page, "Ask an adviser")
    click(page, "Send for review")
    expect(page.get_by_text("Sent for review")).to_be_visible()

    office = new_page()
    sign_in(office, teacher, live_server.url)
    office.goto(page.url)
    office.get_by_label("Comment").fill("A sound plan.")
    click(office, "Approve this version")
    expect(office.locator("#progress")).to_contain_text("Approved")

    page.set_viewport_size({"width": 360, "height": 800})
    click(page, "Board")
    expect(page.get_by_text("A sound plan.")).to_be_visible()
    grip.press("ArrowDown")
    expect(said).to_contain_text("approval has lapsed")
    expect(page.locator("#term-3")).to_contain_text("needs CS200 first")
    assert_accessible(page)
    assert place.plans.get().state == "lapsed"
