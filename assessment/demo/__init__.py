"""The demo's quizzes: a whole term of them last year, and as much of it as has passed this year."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.utils import timezone

from assessment.demo import syllabus
from assessment.demo.papers import FILES
from assessment.demo.sitting import Sitting, sit
from assessment.demo.syllabus import CHECK_UP, Planned
from assessment.models import Quiz
from assessment.queries.readiness import LEARN
from assessment.services.learning import relearn
from assessment.services.media import store_media
from assessment.services.questions import create_questions
from assessment.services.quizzes import add_questions, create_quiz
from eduadapt.courses.models import Activity, Assignment
from eduadapt.courses.simulation import (
    FRIDAY,
    MONDAY,
    THIS_WEEK,
    THURSDAY,
    WEDNESDAY,
    WEEKS,
    SimulatedStudent,
    Term,
    logistic,
)
from eduadapt.jobs.running import run_waiting_jobs

LESSON_HOUR = 10


def build(term: Term) -> None:
    store_media(term.course, FILES)
    for plan in (syllabus.ANGLES, syllabus.PROBLEMS) if term.earlier else syllabus.EVERY_YEAR:
        _write(term, plan)
    # With no results yet this costs nothing. Only the check-up adapts, so only it learns afterwards.
    run_waiting_jobs(LEARN)
    for plan in syllabus.TESTS:
        _sit(term, plan, _in_class(term.students, term.at(*plan.due, LESSON_HOUR)))
    for plan in syllabus.HOMEWORK:
        _sit(term, plan, _at_home(term, plan.opens_in))
    _sit(term, syllabus.PRACTICE, _practising(term))
    if term.earlier:
        _this_fortnight(term)
        # Drafts, so that students' lists hold only what they can start.
        Assignment.objects.filter(activity__course=term.course, activity__quiz__opens_at__gt=timezone.now()).delete()
    else:
        _sit(term, CHECK_UP, _in_class(term.students, term.at(CHECK_UP.opens_in, THURSDAY, LESSON_HOUR)))
        relearn(_quiz(term, CHECK_UP))
        run_waiting_jobs(LEARN)
    _list_by_date(term)


def _write(term: Term, plan: Planned) -> None:
    quiz = create_quiz(term.course, title=plan.title, opens_at=term.at(plan.opens_in, MONDAY, 8), **plan.options)
    drafts = [each.draft(f"{plan.prefix}{number}") for number, each in enumerate(plan.written, start=1)]
    add_questions(quiz, create_questions(term.course, drafts))
    Assignment.objects.create(activity=quiz.activity, due_at=term.at(*plan.due))


def _quiz(term: Term, plan: Planned) -> Quiz:
    return Quiz.objects.select_related("activity").get(activity__course=term.course, activity__title=plan.title)


def _sit(term: Term, plan: Planned, sittings: Iterable[Sitting]) -> None:
    sit(term, _quiz(term, plan), plan.written, sittings)


def _in_class(students: Iterable[SimulatedStudent], at: datetime) -> list[Sitting]:
    return [Sitting(student, at) for student in students]


def _at_home(term: Term, week: int) -> Iterator[Sitting]:
    for student in term.students:
        chance, effort = student.chance_in(f"homework {week}"), student.efforts[week]
        is_left_for_visitors = student is term.visitor and week >= THIS_WEEK
        if chance.random() < logistic(2.6 + 1.3 * effort) and not is_left_for_visitors:
            is_late = chance.random() < logistic(-2.8 - effort)
            day = FRIDAY + chance.randint(1, 2) if is_late else chance.randint(MONDAY, THURSDAY)
            yield Sitting(student, term.at(week, day, chance.uniform(16, 21)), is_late)


def _practising(term: Term) -> Iterator[Sitting]:
    for student in term.students:
        chance = student.chance_in("practice")
        for week in range(2, WEEKS):
            if chance.random() < logistic(-2.2 + 0.8 * student.efforts[week]):
                yield Sitting(student, term.at(week, chance.randrange(7), chance.uniform(16, 21)))


def _this_fortnight(term: Term) -> None:
    """Work under way: 8A took the check-up in full, and most of the others have now taken it adaptively."""
    week, (first, second, third) = CHECK_UP.opens_in, map(term.group, ("8A", "8B", "8C"))
    check_up = Quiz.objects.filter(pk=_quiz(term, CHECK_UP).pk)
    check_up.update(mode=Quiz.Mode.PILOT_FIRST, pilot_group=first[0].enrolment.group)
    others = [each for each in second[:-1] + third[:23] if each is not term.visitor]
    sittings = _in_class(first, term.at(week, WEDNESDAY, LESSON_HOUR))
    sittings += _in_class(others, term.at(week, FRIDAY, LESSON_HOUR))
    sittings += [Sitting(each, term.at(week, FRIDAY, LESSON_HOUR), stops_after=3) for each in third[23:25]]
    _sit(term, CHECK_UP, sittings)
    _sit(term, syllabus.ANGLES, _in_class(second[:14], term.at(week, THURSDAY, LESSON_HOUR)))
    _sit(term, syllabus.PROBLEMS, _in_class(third, term.at(week, THURSDAY, LESSON_HOUR)))


def _list_by_date(term: Term) -> None:
    """A course lists its work by age, so each quiz is as old as if it had been written for its week."""
    for quiz in Quiz.objects.filter(activity__course=term.course):
        Activity.objects.filter(pk=quiz.pk).update(created_at=quiz.opens_at)
