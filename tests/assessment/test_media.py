import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.media_names import media_name
from assessment.models import Media, Passage, Question
from assessment.queries.bank import draft_of
from assessment.services.attempts import play
from assessment.services.media import store_media
from assessment.services.questions import update_question
from eduadapt.courses.models import Course
from eduadapt.markup import render_markdown
from tests.every_type import PICTURE, recording
from tests.html_forms import fields_of, resend
from tests.quizzes import choice, make_quiz, start, text_of, url

SOUND = recording()
PICTURE_NAME, SOUND_NAME = media_name(PICTURE), media_name(SOUND)
WRITTEN = {"stem": "Look.", "option_0": "a", "option_1": "b", "right": 0}


def upload(content, description="A triangle", place="stem"):
    return {"media-file": SimpleUploadedFile("file", content), "media-description": description, "media-place": place}


@pytest.fixture
def held(course):
    store_media(course, {PICTURE_NAME: PICTURE, SOUND_NAME: SOUND})


@pytest.mark.parametrize("stem", ["Look.", "[html]<p>Look.</p>"])
def test_a_picture_is_added_with_its_description_as_typed(as_teacher, course, stem):
    sent = upload(PICTURE, 'Costs $1] or *2* <b> "a\\')
    page = resend(as_teacher, url("new_question", course), stem=stem, attach="", **sent)
    html = render_markdown(fields_of(page)["stem"][0])
    assert f'src="/media/{PICTURE_NAME}" alt="Costs $1] or *2* <b> &quot;a\\"' in html.replace("&lt;b&gt;", "<b>")
    assert "Not saved yet." not in text_of(page)


def test_a_chosen_file_is_added_even_when_the_teacher_just_saves(as_teacher, course):
    resend(as_teacher, url("new_question", course), **WRITTEN | upload(SOUND, "", "option_2"))
    assert draft_of(Question.objects.get()).content["options"] == ["a", "b", f"![Recording](media:{SOUND_NAME})"]
    resend(as_teacher, url("new_passage", course), title="Shape", **upload(PICTURE, place="text"))
    assert Passage.objects.get().text == f"![A triangle](media:{PICTURE_NAME})"
    assert as_teacher.get(url("media", SOUND_NAME)).getvalue() == SOUND


@pytest.mark.parametrize(
    ("content", "description", "message"),
    [
        (PICTURE, " ", "Say what the picture shows"),
        (b"<html><svg></svg></html>", "A page", "not a picture or recording"),
        (b"", "Nothing", "file is empty"),
    ],
    ids=["undescribed", "page", "empty"],
)
def test_a_refused_file_saves_nothing_and_loses_no_text(as_teacher, course, content, description, message):
    page = resend(as_teacher, url("new_question", course), **WRITTEN | upload(content, description))
    assert message in text_of(page)
    assert fields_of(page)["stem"] == ["Look."]
    assert not Media.objects.exists() and not Question.objects.exists()


def test_pasted_text_brings_its_picture_only_from_the_teachers_own_courses(as_teacher, teacher, outsider, course):
    other = Course.objects.create(title="Other")
    other.teachers.add(teacher)
    store_media(other, {PICTURE_NAME: PICTURE})
    store_media(outsider.courses_taught.get(), {SOUND_NAME: SOUND})
    stem = f"![a](media:{PICTURE_NAME}) ![b](media:{SOUND_NAME})"
    resend(as_teacher, url("new_question", course), **WRITTEN | {"stem": stem})
    assert [each.name for each in Media.objects.filter(course=course)] == [PICTURE_NAME]


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("bytes=0-1", 206, slice(0, 2)),
        ("bytes=800-", 206, slice(800, None)),
        ("bytes=10-99999", 206, slice(10, None)),
        ("bytes=-4", 206, slice(-4, None)),
        ("bytes=5-2", 200, slice(None)),
        ("bytes=0-1,5-6", 200, slice(None)),
        ("bytes=99999-", 416, slice(0)),
    ],
)
def test_a_recording_is_served_in_ranges(as_teacher, held, asked, status, part):
    answer = as_teacher.get(url("media", SOUND_NAME), headers={"Range": asked})
    assert (answer.status_code, answer.getvalue(), answer["Cache-Control"]) == (status, SOUND[part], "no-store")
    if status == 206:
        places = range(len(SOUND))[part]
        assert answer["Content-Range"] == f"bytes {places[0]}-{places[-1]}/{len(SOUND)}"


def test_a_student_gets_a_recording_only_inside_a_play_of_their_exam(as_student, student, course, held):
    quiz = make_quiz(course, 1, purpose="exam")
    update_question(course.questions.get(), choice(1, stem=f"![a](media:{PICTURE_NAME}) ![b](media:{SOUND_NAME})"))

    def status(name, **headers):
        return as_student.get(url("media", name), headers=headers).status_code

    assert status(PICTURE_NAME) == 404
    attempt = start(quiz, student)
    assert (status(PICTURE_NAME), status(SOUND_NAME)) == (200, 404)
    play(attempt, SOUND_NAME, used=0)
    assert status(SOUND_NAME, sec_fetch_dest="audio") == 200
    assert status(SOUND_NAME, sec_fetch_dest="document") == status(SOUND_NAME, accept="text/html,*/*") == 404
