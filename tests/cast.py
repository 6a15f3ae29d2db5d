"""The people and the course that most tests share."""

import pytest

from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import Course, Enrolment, Group


def make_teacher(username):
    return User.objects.create(username=username, name=username.title(), is_teacher=True)


def enrol(course, username, group=None, **fields):
    """Return the user of a new student of the course."""
    user = User.objects.create(username=username, name=username.title())
    learner = Learner.objects.create(user=user, name=user.name)
    Enrolment.objects.create(course=course, learner=learner, group=group, **fields)
    return user


@pytest.fixture
def teacher(db):
    return make_teacher("teacher")


@pytest.fixture
def course(teacher):
    course = Course.objects.create(title="Algebra", time_zone="Europe/Ljubljana")
    course.teachers.add(teacher)
    return course


@pytest.fixture
def group(course):
    return Group.objects.create(course=course, name="8A")


@pytest.fixture
def student(course, group):
    return enrol(course, "student", group)


@pytest.fixture
def classmate(course, group):
    return enrol(course, "classmate", group)


@pytest.fixture
def outsider(db):
    """A teacher of another course."""
    user = make_teacher("outsider")
    Course.objects.create(title="History").teachers.add(user)
    return user


@pytest.fixture
def administrator(db):
    return User.objects.create(username="administrator", is_staff=True, is_superuser=True)
