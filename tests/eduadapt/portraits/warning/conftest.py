import pytest

from eduadapt.courses.models import Course
from eduadapt.portraits.services.predicting import set_forecast
from tests.early_warning import MARKS, PASSED, QUICK, give_marks, history
from tests.portraits import add_students, dated_quiz, days_ago


@pytest.fixture
def teaching(client, teacher):
    client.force_login(teacher)
    return client


@pytest.fixture
def pupils(course, group):
    """One weak, one middling and one strong, and one without a mark, in a course that learns from a history."""
    learners = add_students(course, 1, group, "Weak") + add_students(course, 3)
    give_marks(course, learners, [1.0, 12.0, 19.0, None], days_ago(3))
    set_forecast(course, column="passed", histories=[history(course)], **QUICK)
    return learners


@pytest.fixture
def terms(course, teacher):
    """Last year's course, in which the first quiz foretold the final, and this one in its fifth week."""
    course.starts_on = days_ago(30).date()
    course.save()
    past = Course.objects.create(title="Last year", starts_on=days_ago(395).date())
    past.teachers.add(teacher)
    alumni, learners = add_students(past, 60), add_students(course, 2)
    first = dated_quiz(
        past, {each: 5 * mark for each, mark in zip(alumni, MARKS, strict=True)}, days_ago(380), title="First"
    )
    finals = {each: 70 if passed == "yes" else 30 for each, passed in zip(alumni, PASSED, strict=True)}
    final = dated_quiz(past, finals, days_ago(300), title="Final")
    own_first = dated_quiz(
        course, dict(zip(learners, (5, 95), strict=True)), days_ago(15), title="First", lineage=first.activity.lineage
    )
    own_final = dated_quiz(course, {}, None, title="Final", lineage=final.activity.lineage, assigned=False)
    forecast = set_forecast(course, quiz=own_final.activity, band="sufficient", past_courses=[past], **QUICK)
    return forecast, past, finals, final, own_first, learners
