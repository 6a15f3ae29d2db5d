"""A student answers questions."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.models import Attempt
from assessment.queries.access import attempt_for_student
from assessment.queries.answers import marked_answers
from assessment.queries.sheets import sheet_of
from assessment.services import attempts
from assessment.services.deadlines import keep_time
from assessment.services.handing_in import is_out_of_time
from assessment.views.outcomes import result
from assessment.views.pages import as_id
from assessment.views.screens import Screen, fingerprint, player, read_response, seconds_left
from eduadapt.admission.numbers import whole_number

# An answer stored up to so long after an edit may be this tab's own, from before a reload.
LONGEST_FLIGHT_SECONDS = 30


def attempt(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """An attempt has one address, which always shows where it stands. Answers are posted to it."""
    attempt = attempt_for_student(request.user, attempt_id)
    if request.method != "POST" or "clock" in request.POST or is_out_of_time(attempt):
        attempt = keep_time(attempt)
    if request.method != "POST":
        if not attempt.is_live:
            return result(request, attempt)
        is_summary = attempt.is_navigable and "summary" in request.GET
        return _page(request, "summary" if is_summary else "question", Screen(attempt))
    if attempt.is_navigable and attempt.is_live:
        if _is_overtaken(request, attempt):
            return HttpResponse(headers={"Reload": "true"})
        attempt = _save(request, attempt)
    if not attempt.is_live:
        return _show(request, attempt)
    if "play" in request.POST:
        return _play(request, attempt)
    if "autosave" in request.POST:
        return _status(request, attempt)
    if not attempt.is_navigable:
        return _answer(request, attempt)
    if "submit" in request.POST:
        return _show(request, attempts.submit(attempt))
    return _show(request, attempt, "summary" if "summary" in request.POST else "question")


def _is_from_script(request: HttpRequest) -> bool:
    return request.headers.get("X-Requested-With") == "fetch"


def _page(request: HttpRequest, part: str, screen: Screen | None, **context: object) -> HttpResponse:
    context |= {"screen": screen, "part": f"assessment/sitting/_{part}.html"}
    if screen:
        context["quiz"] = screen.attempt.quiz
    return render(request, str(context["part"]) if _is_from_script(request) else "assessment/sitting.html", context)


def _show(request: HttpRequest, attempt: Attempt, part: str = "question") -> HttpResponse:
    if not _is_from_script(request):
        return redirect(attempt.get_absolute_url() + ("?summary" if part == "summary" else ""))
    return _page(request, part, Screen(attempt)) if attempt.is_live else HttpResponse(headers={"Reload": "true"})


def _status(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    left, seen = seconds_left(attempt), fingerprint(next(iter(_sent(request, attempt).values()), None))
    return HttpResponse(status=204, headers={"Seconds-Left": "" if left is None else str(left), "Seen": seen})


def _sent(request: HttpRequest, attempt: Attempt) -> dict[UUID, Any]:
    """The page's question and its response, unless it has no question or that has been dropped."""
    sheet, sent = sheet_of(attempt.version_id), request.POST
    index = sheet.index_of.get(as_id(sent["question"])) if "question" in sent else None
    if index is None:
        return {}
    item = sheet.askable[index]
    return {item.question_id: None if "clear" in sent else read_response(attempt, item, sent)}


def _is_overtaken(request: HttpRequest, attempt: Attempt) -> bool:
    """A phone that comes back online must not undo what the student has since written on another device."""
    if request.POST.get("page") == str(attempt.saved_by_page):
        return False
    waited, index_of = request.POST.get("waited", ""), sheet_of(attempt.version_id).index_of
    idle = (timezone.now() - attempt.shown_at).total_seconds()
    if (whole_number(waited) or 0) < idle + LONGEST_FLIGHT_SECONDS:
        return False
    return any(fingerprint(attempt.given[index_of[pk]]) != request.POST.get("seen") for pk in _sent(request, attempt))


def _save(request: HttpRequest, attempt: Attempt) -> Attempt:
    sent = request.POST
    # The script says how long an edit has waited. Without it, only a difference from what the page showed tells of one.
    seen = None if "waited" in sent else sent.get("seen")
    responses = {pk: each for pk, each in _sent(request, attempt).items() if fingerprint(each) != seen}
    go_to = None if (place := whole_number(sent.get("go", ""))) is None else place - 1
    if responses or "autosave" not in sent:
        page, number = whole_number(sent.get("page", "")), whole_number(sent.get("request", ""))
        return attempts.save_answers(attempt, responses, go_to=go_to, page=page, request=number or 0)
    return attempt


def _answer(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    sent, screen = request.POST, Screen(attempt)
    if sent.get("position") != str(attempt.steps):
        screen.notice = _("You had already answered that question, and your first answer counts. Here is the next.")
        if "question" in sent and not _sent(request, attempt):
            screen.notice = _("Your teacher has taken that question out. Here is the next.")
        return _page(request, "question", screen)
    response = None if "blank" in sent or "skip" in sent else read_response(attempt, screen.item, sent)
    if "blank" not in sent and "skip" not in sent and (notice := objection(screen, response)):
        return _page(request, "question", Screen(attempt, notice, echo=response))
    attempt = attempts.record_answer(attempt, position=attempt.steps, response=response, skip="skip" in sent)
    if attempt.gives_feedback and attempt.asked[-1:] == [screen.index]:
        answer = marked_answers(attempt)[-1]
        return _page(request, "feedback", None, answer=answer, attempt=attempt, quiz=attempt.quiz)
    return _show(request, attempt)


def objection(screen: Screen, response: object) -> str:
    """Say why a final answer is not taken."""
    if response is None:
        return _("Give an answer, or choose “I don't know”.")
    return screen.item.type.objection(screen.item.content, response)


def _play(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    name, _colon, count = request.POST["play"].partition(":")
    used = whole_number(count)
    if used is None or not any(name in item.media for item in sheet_of(attempt.version_id).entries):
        raise Http404
    attempt, is_playing = attempts.play(attempt, name, used=used)
    if not attempt.is_live:
        return _show(request, attempt)
    if _is_from_script(request):
        return HttpResponse(player(attempt, name, is_playing=is_playing))
    screen = Screen(attempt, playing=name if is_playing else "")
    if request.POST.get("question") == str(screen.item.question_id):
        screen.echo = read_response(attempt, screen.item, request.POST)
    return _page(request, "question", screen)
