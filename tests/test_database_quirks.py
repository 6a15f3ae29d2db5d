import sqlite3
from uuid import uuid4

from django.db import connection

from eduadapt.accounts.models import Learner, User
from eduadapt.database_quirks import LONG_LIST


def test_a_list_may_be_longer_than_sqlites_limit_on_values(student, classmate, request):
    if connection.vendor == "sqlite":
        before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, LONG_LIST)
        request.addfinalizer(lambda: connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before))
    others = range(10**6, 10**6 + LONG_LIST)
    assert Learner.objects.get(pk__in=[student.learner.pk, *(uuid4() for _ in others)]) == student.learner
    assert Learner.objects.exclude(user__in=[student.pk, *others]).get() == classmate.learner
    assert User.objects.get(username__in=["student", *(f"é'\"{each}" for each in others)]) == student
