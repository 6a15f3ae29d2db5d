import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assessment.drafts import Draft, SharedText
from assessment.formats.bank import Bank
from assessment.formats.reading import read_questions
from assessment.models import Media, Question, QuestionImport
from assessment.queries.bank import draft_of
from assessment.queries.exchange import IMPORT
from assessment.queries.sheets import sheet_of
from assessment.services import imports
from assessment.services.questions import create_question, update_question
from assessment.tasks import imports as task
from eduadapt import limits
from eduadapt.courses.models import Course, Topic
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from tests.qti import choice_item, picture_quiz, png, quiz_xml, zipped
from tests.quizzes import choice, make_quiz, text_of, url


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(task, "BATCH", 20)


@pytest.fixture
def send(as_teacher, course):
    def send(content, quiz=None):
        address = url("import_questions", course) + (f"?quiz={quiz.pk}" if quiz else "")
        return as_teacher.post(address, {"file": SimpleUploadedFile("bank.txt", content)}, follow=True)

    return send


@pytest.fixture
def confirm(as_teacher):
    def confirm(preview):
        as_teacher.post(preview.request["PATH_INFO"])
        run_waiting_jobs()
        return text_of(as_teacher.get(preview.request["PATH_INFO"]))

    return confirm


def gift(count, start=0):
    return "\n\n".join(f"::Same name:: Is {number} even? {{T}}" for number in range(start, start + count)).encode()


def stems(course):
    return list(course.questions.order_by("created_at").values_list("key__version__stem", flat=True))


def test_the_preview_shows_keys_pictures_warnings_and_what_is_skipped_and_saves_nothing(send, as_teacher):
    preview = send(picture_quiz())
    text = " ".join(text_of(preview).split())
    assert "iron Right glass" in text and "“gone.png” is not in the file" in text
    assert "Formula: Questions of the type “calculated” cannot be imported." in text
    picture = as_teacher.get(re.search(r'src="([^"]*\.png)" alt="A red bar"', preview.text)[1])
    assert (picture.content, picture["Content-Security-Policy"].split(";")[0]) == (png(), "sandbox")
    assert not Question.objects.exists() and not Media.objects.exists() and not Topic.objects.exists()


def test_the_preview_shows_answers_that_earn_part_of_the_points(send):
    text = text_of(send(b"Gas? {=oxygen =%50%air}\n\nHow far? {#=3:0 =%25%3:1.5}"))
    assert "Right oxygen 50% air" in text and "25% 3 ± 1.5" in text


def test_imported_markup_cannot_run_script(send):
    stem = '<script>alert(1)</script><p onclick="alert(2)"><u>Hi</u> <a href="javascript:alert(3)">there</a></p>'
    page = send(quiz_xml(choice_item(stem, name="&lt;script&gt;"))).text
    assert "<u>Hi</u>" in page and "alert(" not in page and "<script>" not in page


def test_confirming_shows_progress_and_then_brings_questions_and_media(send, as_teacher, course):
    address = send(picture_quiz()).request["PATH_INFO"]
    as_teacher.post(address)
    assert "Waiting to start" in text_of(as_teacher.post(address, follow=True))
    run_waiting_jobs()
    assert "2 questions were added" in text_of(as_teacher.get(address))
    assert [topic.name for topic in course.questions.get(name="Bar").topics.filter(course=course)] == ["Materials"]
    assert b"".join(as_teacher.get(f"/media/{Media.objects.get(course=course).name}").streaming_content) == png()
    assert list(Course.objects.all()) == [course]


def test_a_refused_file_leaves_nothing(send):
    assert "outside its own folder" in text_of(send(zipped({"../quiz.xml": quiz_xml(choice_item())})))
    assert not QuestionImport.objects.exists()


def test_later_pages_come_from_what_was_read_once(send, as_teacher, monkeypatch):
    address = send(gift(45) + b"\n\nTwice? {=a ~a}\n\nBroken {#ten}").request["PATH_INFO"]
    monkeypatch.setattr("assessment.views.imports.read_questions", None)
    assert re.findall(r"Is (\d+) even", text_of(as_teacher.get(address, {"page": 3}))) == list(map(str, range(40, 45)))
    warned, skipped = (text_of(as_teacher.get(address, {"show": show})) for show in ("warnings", "skipped"))
    assert "46. Twice?" in warned and "Broken" in skipped and "even?" not in warned + skipped


def test_fifty_of_one_name_all_arrive_in_order_and_a_second_import_adds_only_what_is_new(send, confirm, course):
    confirm(send(gift(50)))
    preview = send(gift(51))
    assert "50 are in the bank already" in text_of(preview)
    assert "1 question was added" in confirm(preview)
    assert stems(course) == [f"Is {number} even?" for number in range(51)]


def test_copies_within_a_file_all_arrive_once(send, confirm, course):
    for _ in range(2):
        confirm(send(gift(1) + b"\n\n" + gift(1)))
    assert course.questions.count() == 2


def test_a_question_edited_since_is_not_imported_again_but_a_deleted_one_is(send, confirm, course):
    confirm(send(gift(2)))
    edited, deleted = course.questions.order_by("created_at")
    update_question(edited, replace(draft_of(edited), name="Renamed", stem="Reworded"))
    deleted.delete()
    confirm(send(gift(2)))
    assert stems(course) == ["Reworded", "Is 1 even?"]


def test_topics_and_passages_join_those_of_the_course(course):
    passage = SharedText("Ores", "Iron comes from ore.")
    create_question(course, choice(1, passage=passage))
    bank = Bank()
    bank.add(choice(2, passage=passage, topics=["odd", "New"]))
    bank.add(choice(3, passage=SharedText("Other", "Text"), topics=[]))
    imports.confirm_import(imports.stage_import(course, bank, filename="f", user_id=None, quiz=None))
    run_waiting_jobs()
    assert {topic.name: topic.questions.count() for topic in Topic.objects.filter(course=course)} == {
        "Odd": 2,
        "New": 1,
    }
    assert {each.title: each.versions.count() for each in course.passages.all()} == {"Ores": 2, "Other": 1}


def test_a_quiz_gets_every_question_of_the_file_once_whether_new_or_not(send, confirm, course):
    quiz = make_quiz(course, 1)
    confirm(send(gift(1, start=1)))
    for _ in range(2):
        confirm(send(gift(3), quiz))
    quiz.refresh_from_db()
    assert [item.summary for item in sheet_of(quiz.version_id).entries[1:]] == [f"Is {n} even?" for n in range(3)]


def test_if_the_quiz_cannot_take_them_nothing_is_imported(send, confirm, course, monkeypatch):
    quiz = make_quiz(course, 2)
    monkeypatch.setattr(limits, "MAX_QUIZ_QUESTIONS", 3)
    assert "Nothing was imported. A quiz can have at most 3" in confirm(send(picture_quiz(), quiz))
    assert (Question.objects.count(), Topic.objects.count(), Course.objects.count()) == (2, 2, 1)
    assert not Media.objects.exists()


def test_nothing_shows_until_all_is_written_and_a_killed_job_starts_afresh(send, confirm, course, monkeypatch):
    preview = send(gift(50))
    with monkeypatch.context() as patch:
        patch.setattr(task, "discard", lambda holding: None)
        patch.setattr(task, "publish", lambda *arguments: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            confirm(preview)
    assert (Question.objects.count(), course.questions.count()) == (50, 0)
    Job.objects.filter(kind=IMPORT).update(state=Job.State.WAITING)
    run_waiting_jobs()
    assert (Question.objects.count(), course.questions.count(), Course.objects.count()) == (50, 50, 1)


def test_two_imports_of_one_file_at_the_same_time_duplicate_nothing(send, confirm, course, monkeypatch):
    first, second, create = send(gift(3)), send(gift(3)), task.create_questions

    def overtaken(holding, drafts):
        monkeypatch.setattr(task, "create_questions", create)
        confirm(second)
        return create(holding, drafts)

    monkeypatch.setattr(task, "create_questions", overtaken)
    assert "3 were there already" in confirm(first)
    assert Question.objects.count() == 3


def test_a_forgotten_preview_is_cleared_away(send, monkeypatch):
    send(gift(1))
    old, later = QuestionImport.objects.get(), timezone.now() + timedelta(days=2)
    monkeypatch.setattr(imports.timezone, "now", lambda: later)
    send(gift(2))
    assert not default_storage.exists(old.path) and QuestionImport.objects.get() != old


def test_another_course_s_quiz_and_questions_are_out_of_reach(send, as_teacher, course):
    theirs = make_quiz(Course.objects.create(title="Theirs"))
    assert send(gift(1), theirs).status_code == 404
    assert as_teacher.post(url("export_questions", course), {"quiz": theirs.pk}).status_code == 404
    ticked = [create_question(course, choice(9)).pk, *theirs.activity.course.questions.values_list("pk", flat=True)]
    assert exported(as_teacher.post(url("export_questions", course), {"questions": ticked})) == ["Q9"]


def test_the_template_imports_whole(send, confirm, as_teacher, course):
    assert "8 questions were added" in confirm(send(as_teacher.get(url("question_template", course)).content))


def exported(response):
    return [each.draft.name for each in read_questions(response.content, "export").questions]


def test_the_bank_or_a_quiz_is_exported_and_ticking_nothing_exports_nothing(as_teacher, course):
    quiz, address = make_quiz(course, 2), url("export_questions", course)
    create_question(course, choice(3))
    assert f'value="{quiz.pk}" selected' in as_teacher.get(address, {"quiz": quiz.pk}).text
    assert exported(as_teacher.post(address, {"quiz": "", "scope": "all", "format": "moodle"})) == ["Q1", "Q2", "Q3"]
    assert exported(as_teacher.post(address, {"quiz": quiz.pk, "format": "moodle"})) == ["Q1", "Q2"]
    assert "no questions to export" in text_of(as_teacher.post(address, {"format": "moodle"}, follow=True))


def test_an_export_holds_its_pictures_and_reads_back_as_already_there(send, confirm, as_teacher, course):
    confirm(send(picture_quiz()))
    content = as_teacher.post(url("export_questions", course), {"quiz": "", "scope": "all", "format": "moodle"}).content
    assert list(read_questions(content, "export").files.values()) == [png()]
    assert "2 are in the bank already" in text_of(send(content))


def test_what_gift_cannot_hold_is_named_before_the_download(as_teacher, course):
    drafts = choice(1, points=3), Draft("Column")
    sent = {"questions": [create_question(course, draft).pk for draft in drafts], "format": "gift"}
    page = as_teacher.post(url("export_questions", course), sent)
    assert "Column: It is not typed in yet" in text_of(page) and "Q1" in text_of(page)
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    again = {name: [value for each, value in fields if each == name] for name, _ in fields} | {"format": "gift"}
    assert exported(as_teacher.post(url("export_questions", course), again)) == ["Q1"]
