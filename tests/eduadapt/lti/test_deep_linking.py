from django.test import Client

from eduadapt.lti.models import Column, CourseLink
from tests.lti import IN_A_WINDOW, add_work, deliver, launch, send, signed_answer, words
from tests.quizzes import make_quiz


def test_any_activity_can_be_linked_and_only_a_quiz_gets_a_column(platform, link, course):
    quiz, draft = make_quiz(link.course, 1).activity, make_quiz(link.course, 1, assigned=False, title="Later").activity
    others = [link.course.activities.create(kind=kind, title=kind, link="/") for kind in ("study", "reading")]
    add_work(platform, quiz, draft, *others, make_quiz(course, 1, title="Someone else's").activity)
    items = {item["title"]: "lineItem" in item for item in platform.items}
    assert items == {"reading": False, "study": False, "Later": True, "Check-up": True}
    platform.add("sam")
    assert launch(platform, "sam", 3).request["PATH_INFO"] == quiz.link
    assert "not open to you yet" in words(launch(platform, "sam", 2))
    cancelled = send(launch(platform, "tess", "choose"), cancel="", work=quiz.pk).context["reply"]
    assert platform.validate_deeplinking_resp({"JWT": cancelled["token"]}) == []


def test_a_choice_goes_only_to_the_frame_that_opened_the_window(platform, link):
    quiz = make_quiz(link.course, 1)
    for site, status in (("same-origin", 200), ("cross-site", 202)):
        frame = Client().get(platform.login_url("tess", "choose"), headers={"Sec-Fetch-Dest": "iframe"}).context
        window, headers = Client(), IN_A_WINDOW | {"Sec-Fetch-Site": site}
        page = deliver(window, signed_answer(platform, window, "tess", address=frame["window"], headers=headers))
        assert Client().get(frame["news"]).status_code == 202
        send(page, work=quiz.pk)
        assert Client().get(frame["news"]).status_code == status


def test_links_that_were_copied_with_a_course_open_the_copy(platform, link):
    quiz = make_quiz(link.course, 1).activity
    add_work(platform, quiz)
    Column.objects.update(sends=Column.Sends.ESTIMATES)
    platform.course = "next year"
    page = launch(platform, "tess", 0)
    page = send(page, **page.context["form"].initial)
    new = CourseLink.objects.exclude(pk=link.pk).get()
    copy = new.course.activities.get()
    assert (new.course.copied_from, page.request["PATH_INFO"]) == (link.course, copy.link)
    assert list(new.columns.values_list("activity", "sends")) == [(copy.pk, Column.Sends.EXACT)]
