"""Upload a roster, check it, and print its sign-in slips."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.slips import slip_for
from eduadapt.courses.forms.students import GroupChoiceForm, NameListForm
from eduadapt.courses.forms.uploads import TableUploadForm
from eduadapt.courses.names import key
from eduadapt.courses.queries.access import course_for_teacher, staged_file_for
from eduadapt.courses.queries.resets import codes_to_print, waiting_for_a_slip
from eduadapt.courses.rosters.planning import Outcome, plan_roster
from eduadapt.courses.rosters.reading import Roster, read_roster
from eduadapt.courses.services.rosters import import_roster
from eduadapt.courses.services.staging import stage_file
from eduadapt.courses.services.students import make_missing_slips
from eduadapt.tables import TableError, read_table

SLIPS_PER_PAGE = 100


def upload(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    is_typed = "names" in request.POST
    file_form = TableUploadForm(request.POST, request.FILES) if request.POST and not is_typed else TableUploadForm()
    list_form = NameListForm(request.POST if is_typed else None)
    problems: list[str] = []
    if file_form.is_valid() or list_form.is_valid():
        file = None if is_typed else file_form.cleaned_data["file"]
        try:
            roster = read_roster(read_table(file.read(), file.name) if file else list_form.table())
        except TableError as error:
            problems = error.problems
        else:
            staged = stage_file(request.user, course, name=roster.filename, content=roster.as_bytes())
            return redirect("courses:roster_preview", course.pk, staged.pk)
    context = {
        "course": course,
        "tab": "students",
        "file_form": file_form,
        "list_form": list_form,
        "problems": problems,
    }
    return render(request, "courses/roster.html", context)


def preview(request: HttpRequest, course_id: UUID, file_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    staged = staged_file_for(request.user, course, file_id)
    try:
        roster = Roster.from_bytes(bytes(staged.content), staged.name)
    except ValueError as error:
        raise Http404 from error
    group_form = GroupChoiceForm(request.GET, course=course)
    group = str((group_form.is_valid() and group_form.cleaned_data["group"]) or "")
    context: dict[str, object] = {"course": course, "tab": "students", "roster": roster}
    if not all(student.group for student in roster.students) and course.groups.exists():
        context["group_form"] = group_form
    try:
        if request.method == "POST":
            are_new = request.POST.get("namesakes") == "new"
            done = import_roster(signed_in(request), course, roster, group=group, namesakes_are_new=are_new)
            summary = _("The list is in. New accounts: %(new)d. Invited: %(invited)d.")
            messages.success(request, summary % {"new": done[Outcome.NEW], "invited": done[Outcome.INVITED]})
            has_slips = codes_to_print(signed_in(request), course).exists()
            return redirect("courses:slips" if has_slips else "courses:students", course.pk)
        steps = plan_roster(course, roster, group=group)
    except TableError as error:
        return render(request, "courses/roster_preview.html", {**context, "problems": error.problems})
    counts = Counter(step.outcome for step in steps)
    new_groups = {key(step.student.group): step.student.group for step in reversed(steps) if step.student.group}
    existing = {key(each.name) for each in course.groups.all()}
    steps.sort(key=lambda step: Outcome.values.index(step.outcome))
    context |= {
        "page": Paginator(steps, 100).get_page(request.GET.get("page")),
        "counts": [(outcome.label, counts[outcome]) for outcome in Outcome if counts[outcome]],
        "has_namesakes": Outcome.NAMESAKE in counts,
        "new_groups": sorted(name for name_key, name in new_groups.items() if name_key not in existing),
    }
    return render(request, "courses/roster_preview.html", context)


def slips(request: HttpRequest, course_id: UUID) -> HttpResponse:
    teacher = signed_in(request)
    course = course_for_teacher(teacher, course_id)
    if request.method == "POST":
        make_missing_slips(teacher, course)
        return redirect("courses:slips", course.pk)
    codes = (
        codes_to_print(teacher, course)
        .filter(user__learner__enrolments__course=course)
        .annotate(group=F("user__learner__enrolments__group__name"))
        .order_by("group", "user__name", "pk")
    )
    chosen = request.GET.get("group", "")
    page = Paginator(codes.filter(group=chosen) if chosen else codes, SLIPS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "course": course,
        "page": page,
        "slips": [slip_for(request, code, code.group or "") for code in page],
        "waiting": waiting_for_a_slip(teacher, course).count(),
        "groups": course.groups.all(),
        "chosen": chosen,
    }
    return render(request, "courses/slips.html", context)
