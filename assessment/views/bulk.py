"""Act on several questions of the bank. The first post chooses them, and the second confirms."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from assessment.drafts import Json
from assessment.forms.bulk import ACTIONS, BulkForm
from assessment.models import Question
from assessment.queries.bank import bank_of, listed_from_bank
from assessment.services import bulk
from assessment.services.copying import copy_questions
from assessment.services.passages import share_passage
from assessment.services.questions import delete_questions
from assessment.views.bank import matching, ticked
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher

NAMED = 10


def _act(action: str, course: Course, chosen: Sequence[Question], given: Json) -> tuple[int, str]:
    """Return how many questions it was done to, and why not to the others."""
    match action:
        case "quiz":
            return bulk.add_to_quiz(given["quiz"], chosen, on_trial=given["on_trial"]), _("already in that quiz")
        case "add_topic":
            bulk.add_topic(course, chosen, given["name"])
        case "remove_topic":
            return bulk.remove_topic(chosen, given["topic"]), _("not of that topic")
        case "points":
            return bulk.set_points(course, chosen, round(given["points"], 2)), _("descriptions have no points")
        case "passage":
            share_passage(chosen, given["passage"], keep_results=given["keep_results"])
        case "copy":
            return copy_questions(course, [each.pk for each in chosen], given["target"]), _("already in that course")
        case "delete":
            return delete_questions(course, chosen), _("in a quiz, or with results")
    return len(chosen), ""


def _report(request: HttpRequest, action: str, done: int, left: int, reason: str) -> None:
    if done:
        message = ngettext(
            "%(action)s: done for %(count)d question.", "%(action)s: done for %(count)d questions.", done
        )
        messages.success(request, message % {"action": ACTIONS[action], "count": done})
    if left:
        message = ngettext(
            "%(count)d question was left out: %(why)s.", "%(count)d questions were left out: %(why)s.", left
        )
        messages.warning(request, message % {"count": left, "why": reason})


@require_POST
def bulk_action(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course, sent = course_for_teacher(request.user, course_id), request.POST
    back = f"{reverse('assessment:bank', args=[course.pk])}?{request.GET.urlencode()}".removesuffix("?")
    action, is_all = sent.get("action", ""), sent.get("scope") == "all"
    chosen = list(matching(request, course)) if is_all else ticked(request, bank_of(course))
    if action not in ACTIONS or not chosen:
        messages.error(request, _("Tick some questions, and choose what to do with them."))
        return redirect(back)
    is_confirmed = "count" in sent and action != "export"
    form = BulkForm(sent if is_confirmed else None, action=action, course=course, teacher_id=request.user.pk)
    if form.is_valid():
        try:
            if sent["count"] != str(len(chosen)):
                raise ValidationError(_("The bank has changed meanwhile. Check these questions, and confirm again."))
            done, reason = _act(action, course, chosen, form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            _report(request, action, done, len(chosen) - done, reason)
            return redirect(back)
    context = {"course": course, "back": back, "form": form, "action": action, "title": ACTIONS[action]}
    context |= {"count": len(chosen), "lines": list(map(listed_from_bank, chosen[:NAMED]))}
    context |= {"others": max(0, len(chosen) - NAMED), "is_all": is_all}
    # The export knows no filters, and takes an empty `quiz` to mean the whole bank.
    needs_ids = not is_all or (action == "export" and len(chosen) < course.questions.count())
    context["ids"] = [question.pk for question in chosen] if needs_ids else []
    return render(request, "assessment/bulk.html", context)
