"""A teacher takes a quiz as a student would. The answers travel in the page, and nothing is stored."""

import secrets
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from assessment.models import Attempt
from assessment.queries.access import quiz_for_teacher
from assessment.queries.answers import marked_answers
from assessment.queries.results import result_context
from assessment.services.progression import advance, begin, may_skip, put_off
from assessment.views.screens import Screen, read_response
from assessment.views.taking import objection


def walkthrough(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz, sent = quiz_for_teacher(request.user, quiz_id), request.POST
    if quiz.activity.obstacle:
        messages.error(request, quiz.activity.obstacle)
        return redirect(quiz)
    # Answers fit only the route that asked for them, so a changed quiz or model starts the walk again.
    route = f"walkthrough:{[getattr(quiz, field.attname) for field in quiz._meta.fields]}"
    seed, moves, notice, response = secrets.randbits(31), list[dict[str, Any]](), "", None
    if request.method == "POST":
        try:
            seed, moves = signing.loads(sent.get("trail", ""), salt=route)
        except signing.BadSignature:
            notice = _("The quiz has changed, so it starts again.")
    attempt = begin(quiz, in_full=False, seed=seed)
    for move in moves:
        _make(attempt, move)
    if request.method == "POST" and not notice and attempt.is_live:
        screen = Screen(attempt)
        if "blank" not in sent and "skip" not in sent:
            response = read_response(attempt, screen.item, sent)
            notice = objection(screen, response)
        if not notice:
            moves.append({} if "skip" in sent else {"response": response})
            _make(attempt, moves[-1])

    if not attempt.is_live:
        context = {"answers": marked_answers(attempt), "shows_keys": True, "is_walk": True}
        return render(request, "assessment/result.html", result_context(attempt) | context)
    screen = Screen(attempt, notice, echo=response if notice else None, is_walk=True)
    trail = signing.dumps([seed, moves], salt=route, compress=True)
    context = {"quiz": quiz, "is_walk": True, "trail": trail, "part": "assessment/sitting/_question.html"}
    return render(request, "assessment/sitting.html", context | {"screen": screen})


def _make(attempt: Attempt, move: dict[str, Any]) -> None:
    if "response" in move and attempt.is_live:
        advance(attempt, move["response"])
    elif attempt.is_live and may_skip(attempt):
        put_off(attempt)
