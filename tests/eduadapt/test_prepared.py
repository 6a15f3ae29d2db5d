from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from eduadapt.courses.models import Activity, Course, Result
from eduadapt.prepared import insert, prepared, update

pytestmark = pytest.mark.django_db


@prepared
def results_since(moment, title, *learner_ids, status):
    found = Result.objects.filter(known_at__gt=moment, activity__title=title, learner__id__in=learner_ids)
    return found.filter(status=status).select_related("activity__course", "activity__course__copied_from")


@prepared
def courses_of(user_id):
    return Course.objects.filter(teachers=user_id)


def fields(row):
    return {field.name: field.value_from_object(row) for field in row._meta.concrete_fields}


@pytest.fixture
def activity(course):
    return Activity.objects.create(course=course, kind="quiz", title="100% '; --", link="/")


def test_a_prepared_query_reads_what_the_orm_reads_for_each_call(activity, student, classmate):
    mine, theirs, before = student.learner.pk, classmate.learner.pk, timezone.now() - timedelta(seconds=1)
    insert([Result(activity=activity, learner_id=each, score=1.5, is_exact=False) for each in (mine, theirs)])

    for learner in (mine, theirs):
        (found,) = results_since(before, activity.title, learner, status="done")
        expected = Result.objects.get(learner=learner)
        assert fields(found) == fields(expected)
        assert fields(found.activity.course) == fields(expected.activity.course)
        assert found.activity.course.copied_from is None
    assert len(results_since(before, activity.title, mine, theirs, uuid4(), status="done")) == 2
    assert results_since(before, activity.title, mine, status="late") == []
    assert results_since(timezone.now(), activity.title, mine, status="done") == []
    assert results_since(before, activity.title, status="done") == []


def test_none_matches_nothing_not_even_an_empty_column(course, teacher):
    Course.objects.create(title="Without a teacher")

    assert courses_of(teacher.pk) == [course]
    assert courses_of(None) == []


def test_an_update_writes_the_named_fields_of_that_row_alone(activity):
    other = Activity.objects.create(course=activity.course, kind="quiz", title="Other", link="/")
    activity.title, activity.link = "New", "/new/"

    update(activity, ["title"])
    assert set(Activity.objects.values_list("title", "link")) == {("New", "/"), (other.title, "/")}

    update(activity)
    assert fields(Activity.objects.get(pk=activity.pk)) == fields(activity)
