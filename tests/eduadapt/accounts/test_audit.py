import pytest
from django.core.management import call_command
from django.urls import reverse

from assessment.services.regrading import accept_variant
from eduadapt.accounts.models import AuditEntry, Learner
from eduadapt.accounts.services import audit
from tests.quizzes import make_essay_quiz, make_quiz, sit, text_of, upload, url, write_essay


@pytest.fixture
def teaching(client, teacher):
    client.force_login(teacher)
    return client


def logged(**filters):
    return list(AuditEntry.objects.filter(**filters).order_by("pk").values_list("action", "subject_name", "detail"))


def test_marking_and_regrading_are_logged_by_student_without_their_answers(teaching, teacher, course, student):
    quiz = make_essay_quiz(course)
    attempt = write_essay(quiz, student, capital="Limma")
    essay = url("essay", quiz, course.questions.get(name="Essay"))
    teaching.post(essay, {"attempt": attempt.pk, "points_0": 2, "points_1": 1, "comment": "Thin"})
    teaching.post(url("release", quiz))
    accept_variant(course.questions.get(name="Capital"), 0, "Limma", teacher.pk)
    entries = logged(actor=teacher, course_id=course.pk)
    assert [each[:2] for each in entries] == [("marked", "student"), ("regraded", ""), ("regraded", "student")]
    assert entries[-1][2] == "Writing: Regraded “Capital” with its corrected key (3 to 4)"


def test_excusing_extra_attempts_and_uploads_are_logged(teaching, course, student):
    quiz, place = make_quiz(course, 2), student.learner.enrolments.get()
    teaching.post(reverse("courses:excuse", args=[place.pk, quiz.pk]))
    teaching.post(url("allowances", quiz), {"who": student.learner.pk, "attempts_allowed": 3})
    teaching.post(url("allowances", quiz), {"withdraw": quiz.allowances.get().pk})
    upload(quiz, "student,Q1,Q2\nStudent,1,0")
    teaching.post(url("remove_upload", quiz, upload(quiz, "student,Q1,Q2\nStudent,1,1")))
    assert logged(course_id=course.pk) == [
        ("excused", "student", "Check-up"),
        ("exception_changed", "student", "Check-up: attempts allowed 3"),
        ("exception_changed", "student", "Check-up: removed"),
        ("results_uploaded", "", "Check-up: 1 rows, of which 0 replace others"),
        ("results_uploaded", "", "Check-up: 1 rows, of which 1 replace others"),
        ("regraded", "student", "Check-up: an upload replaced their result"),
        ("results_removed", "", "Check-up: the latest upload"),
    ]


def test_a_download_is_logged_with_its_course_unless_it_holds_no_students(teaching, course, student):
    quiz = make_quiz(course, 2)
    sit(quiz, student)
    assert "attachment" in teaching.post(url("export_questions", course), {"scope": "all"})["Content-Disposition"]
    teaching.get(url("table_to_fill_in", quiz))
    assert logged(actor_name="teacher", course_title="Algebra") == [("downloaded", "", "Check-up: table to fill in")]


def test_roles_given_in_django_admin_or_by_a_command_are_logged(client, administrator, course, student, outsider):
    client.force_login(administrator)
    account = {"username": "student", "name": "Student", "is_active": "on", "is_superuser": "on"}
    client.post(reverse("admin:accounts_user_change", args=[student.pk]), account)
    taught = {"title": "Algebra", "time_zone": "UTC", "teachers": outsider.pk}
    client.post(reverse("admin:courses_course_change", args=[course.pk]), taught)
    client.post(reverse("admin:courses_enrolment_delete", args=[course.enrolments.get().pk]), {"post": "yes"})
    call_command("createsuperuser", "--no-input", username="root", email="", verbosity=0)
    assert [each for each in logged() if each[0] != "account_changed"] == [
        ("role_changed", "student", "In Django admin: user, is_superuser → True"),
        ("teacher_added", "outsider", "In Django admin"),
        ("teacher_removed", "teacher", "In Django admin"),
        ("purged", "student", "In Django admin: enrolment, deleted"),
        ("role_changed", "root", "On the command line: is_superuser → True"),
    ]


def test_an_administrator_filters_the_log_and_cannot_change_it(client, administrator, teacher, course, student):
    audit.record(teacher, audit.Action.EXCUSED, [student, Learner.objects.create(name="Zed Past")], course=course)
    audit.record(teacher, audit.Action.DOWNLOADED, [None], "gradebook")
    client.force_login(administrator)
    address = reverse("accounts:audit")
    assert address in client.get(reverse("home")).text
    asked = [
        {},
        {"person": "zed"},
        {"person": "TEACH"},
        {"course": course.pk},
        {"action": "downloaded"},
        {"words": "x"},
    ]
    assert [len(client.get(address, each).context["page"]) for each in asked] == [3, 1, 3, 2, 1, 0]
    assert "No entry matches" in text_of(client.get(address, {"course": "nonsense"}))
    for change in ("change", "delete"):
        page = reverse(f"admin:accounts_auditentry_{change}", args=[AuditEntry.objects.first().pk])
        assert client.post(page, {"post": "yes"}).status_code == 403
