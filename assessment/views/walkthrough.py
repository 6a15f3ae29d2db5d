"""A teacher takes a quiz as a student would. The answers travel in the page, and nothing is stored."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.queries.access import quiz_for_teacher
from assessment.queries.attempts import marked_answers
from assessment.queries.results import result_context
from assessment.queries.sheets import sheet_of
from assessment.services.progression import advance, begin
from assessment.views.taking import question_context


def walkthrough(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    if quiz.activity.obstacle:
        messages.error(request, quiz.activity.obstacle)
        return redirect(quiz)
    attempt, notice = begin(quiz, in_full=False), ""
    # Answers fit only the route that asked for them, so a changed quiz or model starts the walk again.
    route = f"walkthrough:{attempt.version_id}:{attempt.model_id}:{attempt.method}"
    responses: list[Any] = []
    if request.method == "POST":
        try:
            responses = signing.loads(request.POST.get("trail", ""), salt=route)
        except signing.BadSignature:
            notice = "started_again"
    for earlier in responses:
        advance(attempt, earlier)
    if request.method == "POST" and not notice and attempt.current is not None:
        item = sheet_of(attempt.version_id).items[attempt.current]
        response = None if "blank" in request.POST else item.type.read(item.key.version.content, request.POST)
        if response is None and "blank" not in request.POST:
            notice = "no_answer"
        else:
            responses.append(response)
            advance(attempt, response)

    if attempt.current is None:
        answers = marked_answers(attempt, dict(zip(attempt.asked, responses, strict=True)))
        return render(
            request, "assessment/result.html", result_context(attempt) | {"answers": answers, "is_walk": True}
        )
    context = {"quiz": quiz, "is_walk": True, "trail": signing.dumps(responses, salt=route), "notice": notice}
    return render(request, "assessment/question.html", context | question_context(attempt))
