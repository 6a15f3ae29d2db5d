"""Publish a rule, start the next class, and list its teaching groups."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from sequences.experiments import Rule
from sequences.forms.rules import LaterCourseForm, LaterGroupsForm, RuleForm
from sequences.models import PublishedRule, Study
from sequences.queries import rules as queries
from sequences.queries.access import study_for_teacher
from sequences.queries.findings import findings_of, orders_of
from sequences.services import next_class, rules

MOST_CASES_SHOWN = 60


def rule(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    findings, published, form = findings_of(study), queries.published_rule(study), None
    if findings:
        initial = {"choice": request.GET["choice"]} if "choice" in request.GET else {}
        form = RuleForm(request.POST or None, findings=findings, published=published, initial=initial)
        if form.is_valid():
            rules.publish_rule(study, findings, *form.chosen(), explores=form.cleaned_data["explores"])
            messages.success(request, _("The rule is published. Students who already have a handout keep it."))
            return redirect("sequences:rule", study.pk)
    context = {
        "study": study,
        "tab": "rule",
        "findings": findings,
        "published": published,
        "form": form,
        "orders": orders_of(study),
        "later_groups": queries.later_groups(study),
        "later_courses": queries.later_courses(request.user, study),
        "copies": queries.copies_for_teacher(request.user, study),
        "classes": queries.teaching_groups(study) if study.handed_out_at else [],
    }
    if published and (in_force := queries.rule_in(study, published)):
        context |= _described(study, published, in_force)
    return render(request, "sequences/findings/rule.html", context)


def _described(study: Study, published: PublishedRule, rule: Rule) -> dict[str, object]:
    cases = []
    # The tree's many cases are its decision table, on the findings page.
    for case in rule.cases[:MOST_CASES_SHOWN] if published.method == PublishedRule.Method.EVIDENCE else []:
        best = rule.handout_for(case.levels)
        cases.append((sorted(case.levels.items()), best, rule.chances_for(case.levels)[best]))
    known = set(study.traits.values_list("name", flat=True))
    return {
        "rule": rule,
        "explores": published.explores and len(rule.handouts) > 1,
        "cases": cases,
        "cases_left_out": len(rule.cases) - len(cases),
        "traits_lacking": [trait for trait in rule.traits if trait not in known],
    }


@require_POST
def withdraw_rule(request: HttpRequest, study_id: UUID) -> HttpResponse:
    rules.withdraw_rule(study_for_teacher(request.user, study_id))
    messages.success(request, _("The rule is withdrawn. New students get their handouts at random again."))
    return redirect("sequences:rule", study_id)


@require_POST
def start_groups(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    form = LaterGroupsForm(request.POST, groups=queries.later_groups(study))
    if form.is_valid():
        groups = list(form.cleaned_data["groups"])
        next_class.start_groups(study, groups)
        messages.success(
            request, _("The study is now assigned to %(groups)s.") % {"groups": ", ".join(map(str, groups))}
        )
    else:
        messages.error(request, _("Tick the groups that should start, among those that have not yet."))
    return redirect("sequences:rule", study.pk)


@require_POST
def start_course(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    form = LaterCourseForm(request.POST, courses=queries.later_courses(request.user, study))
    if not form.is_valid():
        messages.error(request, _("Choose a course of yours that does not have this study yet."))
        return redirect("sequences:rule", study.pk)
    copy = next_class.start_in_course(study, form.cleaned_data["course"])
    messages.success(request, _("The study is copied, as a draft. Keep its tests the same, so that results can pool."))
    return redirect(copy)


@require_safe
def teaching_groups(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    wanted = request.GET.get("group")
    classes = [each for each in queries.teaching_groups(study) if wanted in (None, each.key)]
    context = {"study": study, "classes": classes, "orders": orders_of(study)}
    return render(request, "sequences/findings/teaching_groups.html", context)
