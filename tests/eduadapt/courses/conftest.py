import pytest
from django.test import Client


@pytest.fixture
def client_of():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def teaching(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def activity(course):
    return course.activities.create(kind="reading", title="Chapter one", link="/chapter/")
