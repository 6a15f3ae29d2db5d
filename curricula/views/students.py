"""An adviser's home, their list of students, and each one's record."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from curricula.forms.advising import NewStudentForm, StudentForm, WaiverForm
from curricula.models import ProgrammeStudent
from curricula.queries.access import programme_for_adviser
from curricula.queries.plans import shared_plans
from curricula.queries.programmes import rules_for
from curricula.queries.records import EntryReader, record_of, student_for_adviser, term_namer
from curricula.queries.standings import figures_of, lowest_gpa, most_failed, off_track
from curricula.queries.student_accounts import usable_codes, without_accounts
from curricula.queries.student_records import plans_for_attention, students_matching, transcript_by_term
from curricula.queries.transcript_imports import TALLY
from curricula.rules import Plan, check
from curricula.services import students
from curricula.services.student_accounts import issue_claim_codes
from curricula.views.student_accounts import slip_for
from eduadapt.accounts.queries import signed_in
from eduadapt.jobs.queries import latest_job

LISTED, PAGE = 10, 50


@require_safe
def advising_home(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    programme = programme_for_adviser(request.user, programme_id)
    waiting, others = plans_for_attention(programme)
    context = {
        "programme": programme,
        "tab": "advising",
        "to_review": Paginator(waiting, PAGE // 2).get_page(request.GET.get("page")),
        "to_look_at": Paginator(others, PAGE // 2).get_page(request.GET.get("others")),
        "has_students": programme.students.exists(),
        "off_track": Paginator(off_track(programme), LISTED).page(1),
        "lowest_gpa": lowest_gpa(programme),
        "failed": most_failed(programme)[:LISTED],
        "counting": latest_job(TALLY, str(programme.pk)),
        "have_no_account": without_accounts(programme).exists(),
    }
    return render(request, "curricula/advising/home.html", context)


@require_safe
def student_list(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    programme = programme_for_adviser(request.user, programme_id)
    show, search = request.GET.get("show", ""), request.GET.get("search", "")
    page = Paginator(students_matching(programme, show, search).prefetch_related("learner"), PAGE)
    lists = {
        "": _("Everyone"),
        "studying": _("Studying"),
        "off_track": _("Off track"),
        "no_account": _("Studying, with no account"),
        "graduated": _("Graduated"),
        "left": _("Left"),
    }
    context = {"programme": programme, "tab": "students", "show": show, "search": search, "lists": lists}
    context["lowest_gpa"] = lowest_gpa(programme)
    return render(
        request, "curricula/advising/students.html", context | {"page": page.get_page(request.GET.get("page"))}
    )


def new_student(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    programme = programme_for_adviser(request.user, programme_id)
    blank = ProgrammeStudent(
        programme=programme, entry_year=EntryReader(programme).seasons.year_of(timezone.localdate())
    )
    form = NewStudentForm(request.POST or None, instance=blank)
    if form.is_valid():
        student = students.add_student(programme, **form.cleaned_data)
        issue_claim_codes(signed_in(request), [student])
        messages.success(request, _("The student is added. Give them the code below, so that they can plan."))
        return redirect(student)
    return render(
        request, "curricula/advising/student_form.html", {"programme": programme, "tab": "students", "form": form}
    )


def student_record(request: HttpRequest, student_id: UUID) -> HttpResponse:
    student = student_for_adviser(request.user, student_id)
    form = WaiverForm(request.POST or None, student=student)
    if form.is_valid():
        students.grant_waiver(signed_in(request), student, **form.cleaned_data)
        messages.success(request, _("The exception is recorded."))
        return redirect(student)
    programme, record = student.programme, record_of(student)
    rules, code = rules_for(programme, student.entry_year), usable_codes().filter(student=student).first()
    context = {
        "programme": programme,
        "tab": "students",
        "student": student,
        "first_term": term_namer(student)(1),
        "rules": rules,
        "figures": figures_of(programme, [(student.entry_year, record.entries)])[0],
        "is_off_track": off_track(programme).filter(pk=student.pk).exists(),
        "lowest_gpa": lowest_gpa(programme),
        "progress": check(rules, record, Plan()).progress,
        "terms": transcript_by_term(student, rules, record),
        "plans": shared_plans(programme).filter(student=student),
        "waivers": student.waivers.select_related("granted_by", "withdrawn_by"),
        "form": form,
        "slip": code and slip_for(request, code),
    }
    return render(request, "curricula/advising/student.html", context)


def edit_student(request: HttpRequest, student_id: UUID) -> HttpResponse:
    student = student_for_adviser(request.user, student_id)
    form = StudentForm(request.POST or None, instance=student)
    if form.is_valid():
        students.change_student(student, form.changed_data)
        return redirect(student)
    context = {"programme": student.programme, "tab": "students", "student": student, "form": form}
    return render(request, "curricula/advising/student_form.html", context)


@require_POST
def remove_student(request: HttpRequest, student_id: UUID) -> HttpResponse:
    student = student_for_adviser(request.user, student_id)
    students.remove_student(signed_in(request), student)
    messages.success(request, _("%(student)s is removed from the programme.") % {"student": student})
    return redirect("curricula:students", student.programme_id)


@require_POST
def withdraw_waiver(request: HttpRequest, student_id: UUID, waiver_id: UUID) -> HttpResponse:
    student = student_for_adviser(request.user, student_id)
    students.withdraw_waiver(signed_in(request), get_object_or_404(student.waivers, pk=waiver_id))
    messages.success(request, _("The exception is withdrawn."))
    return redirect(student)
