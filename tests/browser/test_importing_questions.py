import pytest
from playwright.sync_api import expect

from eduadapt.jobs.running import run_waiting_jobs
from tests.browser.checks import assert_accessible
from tests.browser.steps import click, press, send_file, sign_in
from tests.qti import picture_quiz
from tests.quizzes import make_quiz, url


def test_a_teacher_imports_a_canvas_quiz_with_its_picture(live_server, new_page, teacher, course):
    quiz, page = make_quiz(course, 0, assigned=False), new_page(360)
    sign_in(page, teacher, live_server.url)
    page.goto(live_server.url + url("quiz", quiz))
    click(page, "Import a file")
    send_file(page, "materials.zip", picture_quiz())
    press(page, "Preview")
    expect(page.get_by_alt_text("A red bar")).to_have_js_property("naturalWidth", 60)
    expect(page.get_by_role("listitem").filter(has_text="iron")).to_contain_text("Right")
    click(page, "Import 2 questions")
    expect(page.get_by_text("Waiting to start.")).to_be_visible()
    run_waiting_jobs()
    expect(page.get_by_role("status")).to_contain_text("2 questions were added")
    assert_accessible(page)
    click(page, "Go to the quiz")
    expect(page.get_by_text("What is this made of?")).to_be_visible()


@pytest.mark.parametrize("route", ["import_questions", "upload"])
def test_a_file_is_sent_once_and_the_page_says_that_it_is_being_read(live_server, new_page, teacher, course, route):
    page, sent = new_page(360), []
    sign_in(page, teacher, live_server.url)
    page.goto(live_server.url + url(route, make_quiz(course) if route == "upload" else course))

    def leave_waiting(request):
        # "No content" keeps the page as it is while a slow answer is awaited.
        sent.append(request.request.method)
        request.fulfill(status=204)

    page.route(page.url, leave_waiting)
    send_file(page, "large.csv", "Question,Answer")
    page.get_by_role("button", name="Preview").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Reading the file")
        assert_accessible(page)
    assert sent == ["POST"]
