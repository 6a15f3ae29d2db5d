"""Writes the course of `make_course`, and prints it as JSON."""

# ruff: noqa: E402

import json
import sys
from dataclasses import asdict
from random import Random

import django

django.setup()

from django.contrib.auth.hashers import make_password
from django.db import transaction

from assessment.drafts import Draft
from assessment.importing.points_table import read_points_table
from assessment.models import Quiz
from assessment.queries.readiness import LEARN
from assessment.question_types.choice import single_key
from assessment.services.questions import create_questions
from assessment.services.quizzes import add_questions, create_quiz
from assessment.services.uploads import import_table
from benchmarks.site import course as simulated
from benchmarks.site.sessions import signed_in
from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import Assignment, Course, Enrolment
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs

FULL_TEST_LENGTH = 6
# Enough that a training lasts some seconds.
UNTRAINED_LENGTH, UNTRAINED_PAST_STUDENTS = 30, 300


def _quiz(course: Course, title: str, length: int, past_students: int, **options: object) -> Quiz:
    quiz = create_quiz(course, title=title, purpose=Quiz.Purpose.CHECK, attempts_allowed=None, **options)
    content = {"options": [f"Option {place + 1}" for place in range(simulated.OPTIONS)]}
    drafts = []
    for number in range(1, length + 1):
        key = single_key(simulated.right_option(number), simulated.OPTIONS)
        drafts.append(Draft(f"Q{number}", 1, "choice", f"Simulated question {number} of {length}", content, key))
    add_questions(quiz, create_questions(course, drafts))
    Assignment.objects.create(activity=quiz.activity)
    if past_students:
        chance, rows = Random(0), [["student", *(draft.name for draft in drafts)]]
        for student in range(past_students):
            level = chance.gauss()
            knows = (chance.random() < simulated.chance_of_knowing(level, at + 1, length) for at in range(length))
            rows.append([f"past{student}", *(str(int(each)) for each in knows)])
        import_table(quiz, read_points_table("\n".join(map(",".join, rows)).encode(), "past.csv"), user_id=None)
    return quiz


# In one transaction, so that a running site's workers cannot take the training.
@transaction.atomic
def seed(students: int, questions: int, past_students: int) -> simulated.Course:
    password = make_password(simulated.PASSWORD)
    teacher = User.objects.create(username="teacher", name="Simulated teacher", password=password, is_teacher=True)
    course = Course.objects.create(title="Simulated course")
    course.teachers.add(teacher)
    users = User.objects.bulk_create(
        User(username=f"student{at}", name=f"Simulated student {at}", password=password) for at in range(students)
    )
    learners = Learner.objects.bulk_create(Learner(user=user, name=user.name) for user in users)
    Enrolment.objects.bulk_create(Enrolment(course=course, learner=learner) for learner in learners)
    adaptive = _quiz(course, "Adaptive quiz", questions, past_students)
    full = _quiz(course, "Full test", FULL_TEST_LENGTH, 0, mode=Quiz.Mode.FULL)
    run_waiting_jobs(LEARN)
    assert Quiz.objects.get(pk=adaptive.pk).model_id, "too few past students to learn from"
    untrained = _quiz(course, "Untrained quiz", UNTRAINED_LENGTH, UNTRAINED_PAST_STUDENTS)
    Job.objects.filter(kind=LEARN, subject=str(untrained.pk)).delete()
    course_id, adaptive_id, full_id, untrained_id = (str(each.pk) for each in (course, adaptive, full, untrained))
    cookies = [signed_in(user) for user in users]
    return simulated.Course(course_id, adaptive_id, full_id, untrained_id, signed_in(teacher), cookies)


if __name__ == "__main__":
    print(json.dumps(asdict(seed(*map(int, sys.argv[1:])))))
