"""The demo's quizzes. Simulated students take them through the same services as real ones."""

import math
import random
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from assessment.demo.papers import EXAM, FILES
from assessment.demo.questions import ANGLES_CHECK, NUMBER_AND_ALGEBRA, PERCENTAGES, Written
from assessment.importing.points_table import read_points_table
from assessment.models import Question, Quiz
from assessment.queries.sheets import sheet_of
from assessment.services.attempts import record_answer, save_answers, start_attempt, submit
from assessment.services.media import store_media
from assessment.services.questions import create_questions
from assessment.services.quizzes import add_questions, create_quiz
from assessment.services.uploads import import_table
from eduadapt.courses.models import Assignment, Course, Enrolment
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.tables import write_csv

PAST_STUDENTS = 150
SLOPE = 1.6
# This year's classes are shakier on one topic than last year's, which gives the report something to find.
SHAKY_TOPIC, SHAKINESS = PERCENTAGES, 1.0


class SimulatedStudent:
    def __init__(self, seed: str, *, is_past: bool = False) -> None:
        self.chance, self.is_past = random.Random(seed), is_past
        self.ability = self.chance.gauss(0.75, 1)

    def gets_right(self, question: Written) -> bool:
        shakiness = SHAKINESS if question.topic == SHAKY_TOPIC and not self.is_past else 0
        knows = 1 / (1 + math.exp(-SLOPE * (self.ability - question.difficulty - shakiness)))
        guesses = 0.5 / (1 + len(question.mistakes)) if question.kind in ("choice", "truefalse") else 0
        return self.chance.random() < knows + (1 - knows) * guesses

    def answer(self, question: Written) -> object:
        return question.right if self.gets_right(question) else self.chance.choice(question.mistakes)


def build(course: Course) -> None:
    with transaction.atomic():
        groups = {group.name: list(group.enrolments.order_by("learner__name")) for group in course.groups.all()}
        check_up = create_quiz(
            course,
            title="Number and algebra check-up",
            mode=Quiz.Mode.PILOT_FIRST,
            pilot_group_id=groups["8A"][0].group_id,
        )
        questions = _write(check_up, NUMBER_AND_ALGEBRA, prefix="Q")
        _upload_last_year(check_up)
        _assign(check_up, days=3)
        _sit(check_up, NUMBER_AND_ALGEBRA, groups["8A"])

        revision = create_quiz(course, title="Practice: expressions and equations", purpose=Quiz.Purpose.PRACTICE)
        add_questions(revision, questions[18:])
        _assign(revision, days=10)

        angles = create_quiz(course, title="Angles: first check")
        _write(angles, ANGLES_CHECK, prefix="Angles ")
        _assign(angles, days=6)
        _sit(angles, ANGLES_CHECK, groups["8B"][:14])

        exam = create_quiz(
            course, title="Half-term test", purpose=Quiz.Purpose.EXAM, time_limit=30, shuffles_options=True
        )
        store_media(course, FILES)
        _write(exam, EXAM, prefix="Test ")
        _assign(exam, days=5)
        _sit(exam, EXAM, groups["8C"])
    run_waiting_jobs()
    with transaction.atomic():
        # The first student of 8B is the demo's own, and still has this to do.
        _sit(check_up, NUMBER_AND_ALGEBRA, groups["8B"][1:-1] + groups["8C"][:23])
        _sit(check_up, NUMBER_AND_ALGEBRA, groups["8C"][23:25], stop_after=3)


def _write(quiz: Quiz, written: Sequence[Written], *, prefix: str) -> list[Question]:
    drafts = [each.draft(f"{prefix}{number}") for number, each in enumerate(written, start=1)]
    questions = create_questions(quiz.activity.course, drafts)
    add_questions(quiz, questions)
    return questions


def _upload_last_year(quiz: Quiz) -> None:
    rows: list[list[object]] = [["Student", *(f"Q{index + 1}" for index in range(len(NUMBER_AND_ALGEBRA)))]]
    for number in range(1, PAST_STUDENTS + 1):
        name = f"Simulated past student {number:03}"
        student = SimulatedStudent(name, is_past=True)
        rows.append([name, *(int(student.gets_right(question)) for question in NUMBER_AND_ALGEBRA)])
    import_table(quiz, read_points_table(write_csv(rows).encode(), "last-year-simulated.csv"), user_id=None)


def _assign(quiz: Quiz, *, days: int) -> None:
    today = timezone.now().replace(hour=16, minute=0, second=0, microsecond=0)
    Assignment.objects.create(activity=quiz.activity, due_at=today + timedelta(days=days))


def _sit(quiz: Quiz, written: Sequence[Written], enrolments: Sequence[Enrolment], stop_after: int = -1) -> None:
    for enrolment in enrolments:
        student = SimulatedStudent(enrolment.learner.name)
        attempt = start_attempt(quiz, enrolment, seed=student.chance.getrandbits(31))
        if attempt.is_navigable:
            items = sheet_of(attempt.version_id).askable
            attempt = save_answers(
                attempt, {items[at].question_id: student.answer(written[at]) for at in attempt.order}
            )
            attempt = submit(attempt)
        while attempt.current is not None and attempt.steps != stop_after:
            attempt = record_answer(attempt, position=attempt.steps, response=student.answer(written[attempt.current]))
        timings = [0 if each is None else round(student.chance.lognormvariate(3.8, 0.4)) for each in attempt.given]
        quiz.attempts.filter(pk=attempt.pk).update(timings=timings)
