"""From an empty site to a student at work, with no e-mail."""

import re

import pytest
from playwright.sync_api import expect

from eduadapt.accounts.services.links import first_administrator_path
from eduadapt.courses.models import Course
from tests.browser.steps import PASSWORD, choose_password, enter_code, press


@pytest.fixture
def visit(new_page, live_server):
    def open_at(path="/", **options):
        page = new_page(**options)
        page.goto(live_server.url + path)
        return page

    return open_at


def test_an_empty_site_becomes_a_class_with_work_to_do(visit):
    administrator = visit(first_administrator_path())
    choose_password(administrator, "Administrator", "admin")
    press(administrator, "Manage people")
    administrator.get_by_label("Full name").fill("Maths Teacher")
    administrator.get_by_role("textbox", name="Username").fill("maths")
    press(administrator, "Add the teacher")

    teacher = visit(timezone_id="America/Chicago")
    enter_code(teacher, administrator.locator(".typed-code").inner_text())
    choose_password(teacher)
    press(teacher, "New course")
    expect(teacher.get_by_label("Time zone")).to_have_value("America/Chicago")
    teacher.get_by_label("Title").fill("Algebra")
    teacher.get_by_label("Groups").fill("8A, 8B")
    press(teacher, "Make the course")
    press(teacher, "Add students")
    press(teacher, "Add a class list")
    roster = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"Name;Class\nPupil One;8A\nPupil Two;8A\n"}
    teacher.get_by_label("File").set_input_files(roster)
    press(teacher, "Preview the file")
    press(teacher, "Confirm the list")

    listed = visit(width=360)
    enter_code(listed, teacher.locator(".typed-code").first.inner_text())
    expect(listed.get_by_label("Your username")).to_have_value("pupil.one")
    choose_password(listed)

    press(teacher, "Algebra: Students")
    press(teacher, "Join codes")
    press(teacher, re.compile("Make a code.*8B"))
    joiner = visit(width=360)
    enter_code(joiner, teacher.locator(".typed-code").inner_text())
    choose_password(joiner, "Pupil Three", "three")
    press(teacher, "close the code")

    course = Course.objects.get()
    course.activities.create(kind="reading", title="Chapter one", link=course.get_absolute_url())
    press(teacher, "Work")
    press(teacher, "Assign")
    teacher.set_viewport_size({"width": 360, "height": 800})
    hour, line = teacher.get_by_label("Due time for 8B").bounding_box(), teacher.locator(".rows").bounding_box()
    assert hour["x"] + hour["width"] <= line["x"] + line["width"] + 1
    teacher.get_by_label("Due date for 8B").fill("2040-01-10")
    expect(teacher.get_by_label("8B", exact=True)).to_be_checked()
    press(teacher, "Assign")
    expect(teacher.get_by_text("0 of 1 finished")).to_be_visible()

    press(joiner, "Home")
    expect(joiner.get_by_text("due Tue 10 Jan 2040, 23:59")).to_be_visible()
    press(listed, "Sign out")
    listed.get_by_label("Username").fill("Pupil.One")
    listed.get_by_label("Password").fill(PASSWORD)
    press(listed, "Sign in")
    expect(listed.get_by_text("Nothing to do just now")).to_be_visible()
