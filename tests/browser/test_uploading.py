"""Results from Moodle, on a real site with its worker."""

import pytest
from playwright.sync_api import expect

from assessment.services.uploads import BATCH
from tests.browser.steps import click, press, send_file
from tests.browser.test_adaptive_quiz import open_course
from tests.reports import MOODLE


@pytest.mark.parametrize("site_environment", ["embedded"], indirect=True)
def test_a_large_moodle_report_is_checked_on_a_phone_and_saved_by_the_worker(site, new_page):
    header, first, second, *_rest = MOODLE.splitlines()
    rows = [row.replace("007", str(number)) for number in range(BATCH) for row in (first, second)]
    teacher, _student = open_course(site, new_page)
    teacher.set_viewport_size({"width": 360, "height": 800})
    click(teacher, "New quiz")
    teacher.get_by_label("Title").fill("From Moodle")
    click(teacher, "Make the quiz")
    click(teacher, "Start from a table")
    send_file(teacher, "grades.csv", "\n".join([header, *rows]))
    press(teacher, "Preview")
    teacher.get_by_label("Every finished one").check()
    teacher.get_by_text("check each question's maximum").click()
    teacher.get_by_label("Question for Q. 2").select_option("Leave it out")
    press(teacher, "Update the preview")
    expect(teacher.get_by_text("1,000 attempts by 500 students, on 1 question. Mean 1.00 of 1.")).to_be_visible()
    click(teacher, "Save the results")
    expect(teacher.get_by_text("1000 attempts by 500 students are saved")).to_be_visible(timeout=60_000)
    assert teacher.url.endswith("/model/")
