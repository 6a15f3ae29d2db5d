"""However a student's browser behaves, each answer is stored once."""

import pytest
from playwright.sync_api import expect

from assessment.models import Response
from tests.browser.steps import click, sign_in
from tests.quizzes import make_quiz


@pytest.fixture
def device(browser, live_server, new_page, course, student):
    quiz = make_quiz(course)

    def open_quiz(**options):
        page = new_page(360, **options)
        sign_in(page, student, live_server.url)
        page.goto(live_server.url + quiz.get_absolute_url())
        return page

    return open_quiz


def answer(page, option, *, then):
    page.get_by_label(option).check()
    click(page, "Send answer")
    expect(page.get_by_role("heading", name=then)).to_be_visible()


def stored():
    return list(Response.objects.order_by("position").values_list("index", "data"))


@pytest.mark.parametrize("scripts", [True, False])
def test_refresh_back_and_a_second_device_resume_at_the_right_question(device, scripts):
    phone = device(java_script_enabled=scripts)
    click(phone, "Start")
    answer(phone, "first 1", then="Question 2 of 4")
    phone.reload()
    expect(phone.get_by_text("Stem number 2?")).to_be_visible()
    phone.go_back()
    expect(phone.get_by_text("Stem number 2?")).to_be_visible()

    laptop = device(java_script_enabled=scripts)
    answer(laptop, "second 2", then="Question 3 of 4")
    answer(phone, "first 2", then="Question 3 of 4")
    expect(phone.get_by_text("your first answer counts")).to_be_visible()
    assert stored() == [(0, 0), (1, 1)]


def test_a_double_click_answers_one_question(device):
    page = device()
    click(page, "Start")
    page.get_by_role("button", name="I don't know").dblclick(delay=60)
    answer(page, "first 2", then="Question 3 of 4")
    assert stored() == [(0, None), (1, 0)]
