"""The board. Its script asks for the parts that can change; without it, each change redirects to the whole page."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from curricula.forms.plans import ChangeForm, FinderForm
from curricula.models import Plan
from curricula.queries.estimates import estimate_context
from curricula.queries.plan_boards import Board, anchor
from curricula.queries.plan_catalogue import find_subjects
from curricula.queries.plan_wording import word_consequences
from curricula.queries.planning import Planning
from curricula.queries.plans import plan_for_student
from curricula.services import plan_edits
from curricula.services.plan_reviews import mark_read
from curricula.services.plans import recheck

PARTS_HEADER = "X-Board"


def board_page(request: HttpRequest, plan_id: UUID) -> HttpResponse:
    plan = plan_for_student(request.user, plan_id)
    planning = Planning(plan.student)
    recheck(plan, planning)
    context = _context(request, plan, planning)
    if PARTS_HEADER in request.headers:
        count = len(context["found"].cards) + context["found"].more
        said = ngettext("%d subject to choose from.", "%d subjects to choose from.", count) % count
        return render(request, "curricula/plans/_parts.html", context | {"said": said, "only_found": True})
    news = list(plan.notes.filter(is_new_to_student=True).select_related("author"))
    mark_read(news, by_student=True)
    return render(request, "curricula/plans/board.html", context | _estimate(plan, planning) | {"news": news})


@require_POST
def change(request: HttpRequest, plan_id: UUID) -> HttpResponse:
    plan, form = plan_for_student(request.user, plan_id), ChangeForm(request.POST)
    planning = Planning(plan.student)
    recheck(plan, planning)
    state, level = plan.state, messages.SUCCESS
    try:
        said = _carry_out(form, plan, planning)
        said += " " + word_consequences(plan, planning, form.cleaned_data["subject"], state)
    except ValidationError as refusal:
        said, level = refusal.messages[0], messages.WARNING
        plan = plan_for_student(request.user, plan_id)
    if PARTS_HEADER in request.headers:
        context = _context(request, plan, planning) | _estimate(plan, planning) | {"said": said}
        return render(request, "curricula/plans/_parts.html", context)
    messages.add_message(request, level, said)
    code, query = form.cleaned_data.get("subject"), request.GET.urlencode()
    place = f"#{anchor(code)}-name" if code and code in plan.terms and level == messages.SUCCESS else ""
    return redirect(plan.get_absolute_url() + (query and f"?{query}") + place)


def _carry_out(form: ChangeForm, plan: Plan, planning: Planning) -> str:
    if not form.is_valid():
        raise ValidationError(_("That change was not understood, so the plan is as it was."))
    code, version = form.cleaned_data["subject"], form.cleaned_data["version"]
    match form.cleaned_data["action"]:
        case "place":
            return plan_edits.place(plan, planning, code, form.cleaned_data["term"])
        case "remove":
            return plan_edits.remove(plan, planning, code)
        case "pin" | "unpin" as action:
            return plan_edits.pin(plan, planning, code, is_pinned=action == "pin")
        case "apply":
            return plan_edits.apply_change(plan, planning, form.change, version=version)
        case "fill":
            return plan_edits.fill(plan, planning)
        case "clear":
            return plan_edits.clear(plan, planning, version=version)
        case _:
            return plan_edits.undo(plan, planning, version=version)


def _context(request: HttpRequest, plan: Plan, planning: Planning) -> dict[str, Any]:
    board, finder = Board(plan, planning), FinderForm(request.GET)
    finder.is_valid()
    search = finder.cleaned_data.get("search", "")
    return {
        "plan": plan,
        "student": plan.student,
        "board": board,
        "tab": "board",
        "is_editable": True,
        "search": search,
        "into": finder.cleaned_data.get("into"),
        "found": find_subjects(board, search),
    }


def _estimate(plan: Plan, planning: Planning) -> dict[str, Any]:
    return estimate_context(plan.student, planning.record, planning.rules, plan.content)
