import pytest
from django.test import Client

from tests.quizzes import make_adaptive_quiz, make_quiz


@pytest.fixture
def quiz(course):
    return make_quiz(course)


@pytest.fixture
def adaptive_quiz(course):
    return make_adaptive_quiz(course)


@pytest.fixture
def as_teacher(teacher):
    client = Client()
    client.force_login(teacher)
    return client


@pytest.fixture
def as_student(student):
    client = Client()
    client.force_login(student)
    return client
