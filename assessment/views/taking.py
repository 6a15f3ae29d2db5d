"""A student takes a quiz."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from assessment.models import Attempt
from assessment.queries.access import attempt_for_student, quiz_for_student
from assessment.queries.attempts import marked_answers, own_attempt
from assessment.queries.results import result_context
from assessment.queries.sheets import sheet_of
from assessment.services import attempts


def introduction(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz, enrolment, assignment = quiz_for_student(request.user, quiz_id)
    if started := own_attempt(quiz, enrolment.learner_id):
        return redirect(started)
    is_adaptive = attempts.unsaved_attempt(quiz, enrolment).taken_as == Attempt.TakenAs.ADAPTIVE
    context = {
        "quiz": quiz,
        "sheet": sheet_of(quiz.version_id),
        "due_at": assignment.due_at,
        "is_adaptive": is_adaptive,
    }
    with timezone.override(enrolment.course.time_zone):
        return render(request, "assessment/introduction.html", context)


@require_POST
def start(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz, enrolment, _assignment = quiz_for_student(request.user, quiz_id)
    return redirect(attempts.start_attempt(quiz, enrolment))


def question_context(attempt: Attempt) -> dict[str, object]:
    sheet = sheet_of(attempt.version_id)
    assert attempt.current is not None
    return {
        "item": sheet.items[attempt.current],
        "position": len(attempt.asked),
        "length": len(sheet.items),
        "is_adaptive": attempt.taken_as == Attempt.TakenAs.ADAPTIVE,
    }


def attempt(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """An attempt has one address, which always shows where it stands. Answers are posted to it."""
    attempt = attempt_for_student(request.user, attempt_id)
    if request.method == "POST":
        return _answer(request, attempt)
    if attempt.current is not None:
        return render(request, "assessment/question.html", {"quiz": attempt.quiz, **question_context(attempt)})
    # An estimate can still be replaced by an exact result, until its keys are seen.
    keys_are_open = attempt.quiz.shows_answers and (attempt.is_exact or attempt.keys_seen_at is not None)
    context = result_context(attempt) | {"answers": marked_answers(attempt) if keys_are_open else None}
    return render(request, "assessment/result.html", context)


def _answer(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    position, notice = len(attempt.asked), "answered_already"
    if attempt.current is not None and request.POST.get("position") == str(position):
        item = sheet_of(attempt.version_id).items[attempt.current]
        is_blank = "blank" in request.POST
        response = None if is_blank else item.type.read(item.key.version.content, request.POST)
        notice = "no_answer" if response is None and not is_blank else ""
        if not notice:
            attempt = attempts.record_answer(attempt, position=position, response=response)
    if "HX-Request" in request.headers:
        if attempt.current is None:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "assessment/_question.html", {"notice": notice, **question_context(attempt)})
    if notice and attempt.current is not None:
        context = {"quiz": attempt.quiz, "notice": notice, **question_context(attempt)}
        return render(request, "assessment/question.html", context)
    return redirect(attempt)


@require_POST
def continue_in_full(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for_student(request.user, attempt_id)
    attempts.continue_in_full(attempt)
    return redirect(attempt)


@require_POST
def reveal_keys(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for_student(request.user, attempt_id)
    attempts.reveal_keys(attempt)
    return redirect(f"{attempt.get_absolute_url()}#answers")
