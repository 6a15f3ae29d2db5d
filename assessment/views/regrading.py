"""A teacher sees what a correction would change, and then makes it."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.forms.marking import MarkForm
from assessment.queries.access import attempt_for_teacher, question_for_teacher, quiz_for_teacher
from assessment.queries.answers import marked_answers
from assessment.queries.items import Item
from assessment.services import regrading
from assessment.services.corrections import Correction
from assessment.views.pages import PAGE_SIZE, quiz_page, refusals_shown


def changed(corrections: list[Correction]) -> str:
    count = sum(len(each.changes) for each in corrections)
    return ngettext("%(count)d result has changed.", "%(count)d results have changed.", count) % {"count": count}


def _previews(corrections: list[Correction]) -> list[dict[str, object]]:
    """Changes of band come first, since those are what students and parents will ask about."""
    previews: list[dict[str, object]] = []
    for each in corrections:
        changes = sorted(each.changes, key=lambda one: (one.old_band == one.new_band, one.attempt.learner.name))
        bands, unsure = sum(one.old_band != one.new_band for one in changes), sum(one.is_unsure for one in changes)
        previews.append({"correction": each, "changes": changes[:PAGE_SIZE], "bands": bands, "unsure": unsure})
    return previews


def regrade(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = question_for_teacher(request.user, question_id)
    if request.method == "POST":
        applied = regrading.apply_key(question, request.user.pk)
        messages.success(request, changed(applied))
        if applied:
            return redirect("assessment:marking", applied[0].quiz.pk)
        return redirect("assessment:bank", question.course_id)
    context = {"question": question, "item": Item(question.key, question.points)}
    return render(
        request, "assessment/regrade.html", context | {"previews": _previews(regrading.preview_key(question))}
    )


def drop(request: HttpRequest, quiz_id: UUID, question_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    question = get_object_or_404(quiz.activity.course.questions, pk=question_id)
    with refusals_shown(request):
        if request.method == "POST":
            messages.success(request, changed([regrading.drop(quiz, question, request.user.pk)]))
            return redirect("assessment:marking", quiz.pk)
        previews, item = _previews([regrading.preview_drop(quiz, question.pk)]), Item(question.key, question.points)
        return quiz_page(request, quiz, "drop", tab="marking", question=question, item=item, previews=previews)
    return redirect(quiz)


def override(request: HttpRequest, attempt_id: UUID, question_id: UUID) -> HttpResponse:
    attempt = attempt_for_teacher(request.user, attempt_id)
    answers = marked_answers(attempt, named=True)
    answer = next((each for each in answers if each.item.question_id == question_id), None)
    if answer is None:
        raise Http404
    form, previews = MarkForm(request.POST or None, item=answer.item, earlier=answer.by_hand, earned=answer.earned), []
    back = reverse("assessment:review_attempt", args=[attempt.pk])
    if form.is_valid():
        with refusals_shown(request):
            if "preview" not in request.POST:
                regrading.override(attempt, answer.item.key.version.question, form.mark(), request.user.pk)
                messages.success(request, _("The mark is changed."))
                return redirect(back)
            previews = _previews([regrading.preview_mark(attempt, question_id, form.mark())])
    context = {"attempt": attempt, "answer": answer, "form": form, "previews": previews, "back": back}
    return quiz_page(request, attempt.quiz, "override", tab="report", shows_keys=True, **context)


def history(request: HttpRequest, quiz_id: UUID, regrade_id: int) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    found = get_object_or_404(quiz.regrades, pk=regrade_id)
    changes = found.changes.select_related("attempt__learner").order_by("attempt__learner__name", "pk")
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    return quiz_page(request, quiz, "history", tab="marking", regrade=found, page=page)
