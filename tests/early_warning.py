"""A small history of marks and outcomes, and steps that the tests of early warning share."""

import random

from bs4 import BeautifulSoup
from django.urls import reverse

from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models import Risk
from eduadapt.portraits.models.tables import AT_THE_END
from eduadapt.portraits.services.predicting import request_prediction
from eduadapt.portraits.services.tables import store_table
from tests.portraits import days_ago

QUICK = {"method": "logistic", "options": {"explain": False}}
MARKS = [float(mark) for mark in random.Random(1).choices(range(20), k=60)]
PASSED = ["yes" if mark + random.Random(place).gauss(0, 3) > 8 else "no" for place, mark in enumerate(MARKS)]


def url(name, course):
    return reverse(f"portraits:{name}", args=[course.pk])


def text_of(response):
    return " ".join(BeautifulSoup(response.content, "html.parser").main.get_text().split())


def history(course, known=(), **columns):
    columns = {"mark": MARKS, "sex": ["F", "M"] * 30, "passed": PASSED} | columns
    return store_table(course, "Last year", columns, known={"passed": AT_THE_END, **dict(known)}, sensitive=["sex"])


def give_marks(course, learners, marks, when=None):
    store_table(
        course, "Marks", {"mark": marks}, learners=[each.pk for each in learners], known={"mark": when or days_ago(1)}
    )


def predicted(course):
    request_prediction(course)
    run_waiting_jobs()
    return {risk.learner: risk for risk in Risk.objects.filter(model__forecast__course=course)}
