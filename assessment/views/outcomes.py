"""A student's pages before and after answering."""

from typing import cast
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assessment.devices import device_of
from assessment.models import Attempt
from assessment.queries.access import attempt_for_student, quiz_for_student
from assessment.queries.answers import marked_answers
from assessment.queries.report import Entry
from assessment.queries.results import TopicStanding, result_context
from assessment.queries.sheets import sheet_of
from assessment.queries.standing import Standing
from assessment.services import attempts
from assessment.services.progression import routing_of
from eduadapt import registry
from eduadapt.drawing import Series, line_chart


def introduction(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz, enrolment, assignment = quiz_for_student(request.user, quiz_id)
    standing = Standing(quiz, enrolment.learner_id)
    if standing.live or (len(standing.attempts) == 1 and standing.attempts_left == 0):
        return redirect(standing.live or standing.attempts[0])
    entries = [Entry(each.learner_id, "", each) for each in standing.attempts]
    context = {
        "quiz": quiz,
        "sheet": sheet_of(quiz.version_id),
        "due_at": assignment.due_at,
        "standing": standing,
        "entries": entries,
        "chart": _progress_chart(entries),
        "is_adaptive": not attempts.takes_it_in_full(quiz, enrolment) and routing_of(quiz) is not None,
    }
    with timezone.override(enrolment.course.time_zone):
        return render(request, "assessment/introduction.html", context)


def _progress_chart(entries: list[Entry]) -> SafeString | None:
    scores = ((number, each.attempt.score, each.out_of) for number, each in enumerate(entries, 1) if each.attempt)
    shares = [(number, score / out_of) for number, score, out_of in scores if score is not None and out_of]
    title = _("Your score in each attempt")
    series = [Series(_("Score"), shares)]
    return line_chart(series, title=title, x_label=_("Attempt"), y_label=_("Score")) if len(shares) > 2 else None


@require_POST
def start(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz, enrolment, _assignment = quiz_for_student(request.user, quiz_id)
    device = device_of(request.headers.get("User-Agent", ""))
    try:
        return redirect(attempts.start_attempt(quiz, enrolment, code=request.POST.get("code", ""), device=device))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
        return redirect(quiz)


def result(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    standing, answers = Standing(attempt.quiz, attempt.learner_id), marked_answers(attempt)
    shows_keys = standing.sees_keys_of(attempt)
    outcome = result_context(attempt)
    to_review = [topic.name for topic in cast(list[TopicStanding], outcome["topics"]) if topic.gap]
    context = {
        "reading": registry.reading_for(attempt.quiz.activity.course_id, attempt.learner_id, to_review),
        "standing": standing,
        "may_go_on": standing.open_estimate == attempt,
        "shows_keys": shows_keys,
        "parents": [each for find in registry.parent_finders for each in find(attempt.quiz_id, attempt.learner_id)],
        # A teacher's comment is for the student, whether or not the keys are open.
        "answers": answers if shows_keys else [each for each in answers if each.by_hand and each.item.is_essay],
    }
    return render(request, "assessment/result.html", outcome | context)


@require_POST
def go_on(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for_student(request.user, attempt_id)
    attempts.go_on(attempt, in_full="until_sure" not in request.POST)
    return redirect(attempt)


@require_POST
def reveal_keys(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for_student(request.user, attempt_id)
    attempts.reveal_keys(attempt)
    return redirect(f"{attempt.get_absolute_url()}#answers")
