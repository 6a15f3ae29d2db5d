"""A teacher's Monday: attendance in, who is newly at risk and why, a note, and the gradebook."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models.tables import AT_THE_END
from eduadapt.portraits.services.predicting import set_forecast
from eduadapt.portraits.services.tables import store_table
from tests.browser.steps import click, send_file, sign_in
from tests.cast import enrol
from tests.portraits import add_students, dated_quiz, days_ago

NOTE = "Rang home about the absences."


def reach_week_five(course, learners):
    """Last year most who came to lessons passed. This year all have come so far, and the first did no homework."""
    course.starts_on = timezone.localdate() - timedelta(weeks=4)
    course.save()
    for week, title in ((2, "Fractions"), (1, "Decimals")):
        scores = dict.fromkeys(learners[1:], 70)
        dated_quiz(course, scores, days_ago(7 * week + 1), title=title, due_at=days_ago(7 * week), is_homework=True)
    last_year = {
        "Attendance": sorted([*range(42, 101, 2)] * 2),
        "Passed": ["no"] * 10 + ["no", "yes"] * 15 + ["yes"] * 20,
    }
    history = store_table(course, "Last year", last_year, known={"Attendance": 3, "Passed": AT_THE_END})
    so_far, ids = {"Attendance": [90 + at for at in range(len(learners))]}, [each.pk for each in learners]
    store_table(course, "Week 3", so_far, learners=ids, known={"Attendance": days_ago(7)})
    set_forecast(course, histories=[history], column="Passed", method="logistic")
    run_waiting_jobs()


def test_the_weekly_routine(live_server, new_page, teacher, course, group):
    mira, classmates = enrol(course, "mira", group), add_students(course, 6, group)
    reach_week_five(course, [mira.learner, *classmates])
    desk, phone = new_page(), new_page(360)
    for page, user in ((desk, teacher), (phone, mira)):
        sign_in(page, user, live_server.url)
        page.goto(live_server.url + course.get_absolute_url())

    # The rules notice her homework, but nobody is at risk yet.
    click(desk, "Progress")
    expect(desk.locator("#risk")).to_contain_text("Nobody is predicted to be at risk")
    expect(desk.locator("#attention").get_by_role("link", name="Mira")).to_be_visible()

    click(desk, "Outside facts")
    desk.get_by_label("This class").check()
    send_file(
        desk, "week-4.csv", "\n".join(["Name;attendance", "MIRA;52", *(f"{each.name};95" for each in classmates)])
    )
    click(desk, "Preview")
    expect(desk.locator("main")).to_contain_text("7 students.")
    desk.get_by_role("button", name="Import").click()
    desk.get_by_role("heading", name="Importing week-4.csv").wait_for()
    run_waiting_jobs()
    desk.get_by_role("link", name="week-4.csv").wait_for()

    click(desk, "This week")
    at_risk = desk.locator("#risk ol > li")
    expect(at_risk).to_have_count(1)
    for words in ("Mira", "Newly at risk", "52; the class median is 95"):
        expect(at_risk).to_contain_text(words)

    click(at_risk, "Mira")
    expect(desk.locator("main")).to_contain_text("0 of 2")
    desk.get_by_text("Note what you did").click()
    desk.get_by_label("Note on Mira").fill(NOTE)
    click(desk, "Save note")
    expect(desk.get_by_role("button", name="Remove")).to_be_visible()
    click(desk, f"{course.title}: Progress")
    expect(at_risk).to_contain_text(NOTE)

    click(desk, "Gradebook")
    expect(desk.get_by_role("row", name="Mira").get_by_role("cell", name="Missing")).to_have_count(2)
    expect(desk.get_by_role("row", name="Pupil 0")).to_contain_text("70")

    click(phone, "My progress")
    expect(phone.locator("main")).to_contain_text("0 of 2")
    for words in ("risk", "chance", "attention", NOTE):
        expect(phone.locator("body")).not_to_contain_text(words, ignore_case=True)
