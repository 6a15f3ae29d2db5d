"""A teacher may get a student back in, and may never get into an account that is not wholly theirs."""

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from eduadapt.accounts.models import AuditEntry, FailedTry, SignInCode, User
from eduadapt.accounts.services import codes, throttle
from eduadapt.courses.models import Course, Enrolment
from eduadapt.courses.services import students
from tests.cast import enrol, make_teacher


@pytest.fixture
def place(student):
    return student.learner.enrolments.get()


@pytest.fixture
def elsewhere(outsider):
    return outsider.courses_taught.get()


def issue(issuer, user):
    codes.issue_codes(issuer, [user])
    return codes.text_of(user.sign_in_codes.get(issued_by=issuer))


def gets_in(code):
    client = Client()
    client.post(
        reverse("courses:welcome", args=[code]), {"password": "three plain words", "again": "three plain words"}
    )
    return get_user(client).is_authenticated


def test_a_reset_gets_a_throttled_student_in_once_and_is_audited(teaching, client_of, student, place):
    old_device = client_of(student)
    throttle.note_wrong_password("student", "10.0.0.1")
    code = teaching.post(reverse("courses:reset", args=[place.pk]), follow=True).context["slip"].code
    assert 'value="student"' in Client().get(reverse("courses:welcome", args=[code])).text
    assert gets_in(code)
    assert not FailedTry.objects.exists()
    assert not get_user(old_device).is_authenticated
    assert not gets_in(code)
    assert AuditEntry.objects.get(action="code_issued", subject=student).actor_name == "teacher"


def test_the_database_alone_does_not_give_the_code(settings, teacher, student):
    code = issue(teacher, student)
    assert code not in str(list(SignInCode.objects.values()))
    settings.SECRET_KEY = "another site"
    assert codes.text_of(SignInCode.objects.get()) != code


def test_a_code_that_is_replaced_or_old_does_not_work(teacher, student):
    first, second = issue(teacher, student), issue(teacher, student)
    assert not gets_in(first)
    SignInCode.objects.update(expires_at=timezone.now())
    assert not gets_in(second)


WAYS_TO_BE_MORE_THAN_THEIR_STUDENT = {
    "enrolled elsewhere": lambda user, other: other.enrolments.create(learner=user.learner),
    "withdrawn elsewhere": lambda user, other: other.enrolments.create(learner=user.learner, status="withdrawn"),
    "results elsewhere": lambda user, other: other.activities.create().results.create(learner=user.learner),
    "known to another system": lambda user, other: user.learner.external_ids.create(source="lti:moodle", value="7"),
    "co-teaches": lambda user, other: other.teachers.add(user),
    "teacher": lambda user, other: User.objects.filter(pk=user.pk).update(is_teacher=True),
    "staff": lambda user, other: User.objects.filter(pk=user.pk).update(is_staff=True),
    "administrator": lambda user, other: User.objects.filter(pk=user.pk).update(is_superuser=True),
}


@pytest.mark.parametrize("way", WAYS_TO_BE_MORE_THAN_THEIR_STUDENT)
def test_an_account_that_reaches_further_is_closed_to_the_teacher(teaching, teacher, student, place, elsewhere, way):
    code = issue(teacher, student)
    WAYS_TO_BE_MORE_THAN_THEIR_STUDENT[way](student, elsewhere)
    assert not gets_in(code)
    assert teaching.post(reverse("courses:reset", args=[place.pk])).status_code == 403
    assert teaching.post(reverse("courses:rename", args=[place.pk]), {"name": "Changed"}).status_code == 403
    assert "only an administrator" in teaching.get(reverse("courses:student", args=[place.pk])).text
    assert not teaching.get(reverse("courses:slips", args=[place.course_id])).context["slips"]


def test_an_administrator_resets_anyone_and_teachers_never_see_that_code(
    teaching, administrator, student, place, elsewhere
):
    code = issue(administrator, student)
    assert teaching.get(reverse("courses:student", args=[place.pk])).context["slip"] is None
    elsewhere.enrolments.create(learner=student.learner)
    assert gets_in(code)


def test_an_invitation_gives_no_hold_on_an_account_and_spoils_no_slip(client_of, teacher, student, outsider, elsewhere):
    code = issue(teacher, student)
    invitation = elsewhere.enrolments.create(learner=student.learner, status="invited")
    assert client_of(outsider).post(reverse("courses:reset", args=[invitation.pk])).status_code == 404
    assert gets_in(code)


def test_withdrawing_and_readmitting_does_not_accept_an_invitation(teaching, course, student):
    Enrolment.objects.update(status="invited")
    chosen = student.learner.enrolments.get().pk
    for action in ("readmit", "withdraw", "readmit"):
        teaching.post(reverse("courses:students", args=[course.pk]), {"action": action, "students": chosen})
        assert not course.enrolments.exclude(status="invited").exists()


def test_a_co_teacher_holds_a_code_only_while_the_student_is_wholly_theirs(teacher, course, student):
    colleague = make_teacher("colleague")
    course.teachers.add(colleague)
    own, colleagues = issue(teacher, student), issue(colleague, student)
    second = Course.objects.create(title="Geometry")
    second.teachers.add(teacher)
    second.enrolments.create(learner=student.learner)
    assert not gets_in(colleagues)
    assert gets_in(own)
    assert not SignInCode.objects.exists()


def test_a_teachers_codes_lapse_when_they_leave_the_course(teacher, course, student):
    code = issue(teacher, student)
    course.teachers.set([make_teacher("successor")])
    assert not gets_in(code)


def test_a_merge_into_a_teachers_puppet_takes_nothing_from_another_course(teacher, course, student, place, elsewhere):
    elsewhere.enrolments.create(learner=student.learner)
    result = elsewhere.activities.create().results.create(learner=student.learner)
    puppet = enrol(course, "puppet")
    students.merge(teacher, duplicate=place, keep=puppet.learner.enrolments.get())
    assert list(student.learner.results.all()) == [result]
    assert [each.course for each in puppet.learner.enrolments.all()] == [course]
    assert elsewhere.enrolments.get().learner.user == student
