"""A plan's estimates for its student, and their test for advisers."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from curricula.estimates import FEWEST_STUDENTS, SMALLEST_GROUP, Branch, Method, NoEstimateError
from curricula.forms.forecasts import MethodForm, ProfileForm
from curricula.models import EstimateVersion, StudentProfile
from curricula.models.forecasts import OFFERED_METHODS
from curricula.queries.access import programme_for_adviser
from curricula.queries.estimate_wording import Figures, word_tree
from curricula.queries.estimates import Outlook
from curricula.queries.planning import Planning
from curricula.queries.plans import plan_for_reader, plan_for_student
from curricula.queries.suggestions import Studies
from curricula.queries.trained import TRAIN, VALIDATE, estimator_of, models_of
from curricula.queries.validation import worded_test
from curricula.services.plans import recheck
from curricula.services.training import choose_method, request_training, set_profile
from eduadapt.drawing import tree_drawing
from eduadapt.jobs.queries import latest_job


@require_safe
def estimate_page(request: HttpRequest, plan_id: UUID) -> HttpResponse:
    plan = plan_for_reader(request.user, plan_id)
    planning = Planning(plan.student)
    recheck(plan, planning)
    outlook = Outlook(plan.student, Studies(planning.rules, planning.record, plan.content))
    answers = [outlook.answer(method) for method in OFFERED_METHODS]
    is_similar = request.GET.get("tree", outlook.method) == Method.SIMILAR and not answers[-1].lack
    context = {"plan": plan, "outlook": outlook, "answers": answers, "is_similar": is_similar}
    with suppress(NoEstimateError):
        tree = outlook.tree(Method.SIMILAR if is_similar else Method.PATHS)
        context |= _drawn(tree.outline(outlook.entries, widest=3, most=24), outlook.rough)
    return render(request, "curricula/forecasts/estimate.html", context | {"fewest": SMALLEST_GROUP})


def profile_page(request: HttpRequest, plan_id: UUID) -> HttpResponse:
    plan = plan_for_student(request.user, plan_id)
    form = ProfileForm(request.POST or None)
    if "forget" in request.POST:
        set_profile(plan.student, None)
        messages.success(request, _("Your answers are deleted."))
    elif form.is_valid():
        set_profile(plan.student, form.scores())
        messages.success(request, _("Thank you. Your estimates now allow for your answers."))
    else:
        context = {"plan": plan, "form": form, "saved": StudentProfile.objects.filter(student=plan.student).first()}
        return render(request, "curricula/forecasts/strengths.html", context)
    return redirect("curricula:estimate", plan.pk)


def validation_page(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    programme = programme_for_adviser(request.user, programme_id)
    estimator = estimator_of(programme)
    form = MethodForm(request.POST or None, initial={"method": estimator.method})
    if form.is_valid():
        choose_method(programme, form.cleaned_data["method"])
        messages.success(request, _("Students' boards now use this method."))
        return redirect("curricula:validation", programme.pk)
    version = EstimateVersion.objects.filter(estimator=programme.pk).defer("content").first()
    training = latest_job(TRAIN, str(programme.pk))
    is_trained = training and not (training.is_pending or training.has_failed)
    context = {
        "programme": programme,
        "tab": "estimates",
        "form": form,
        "version": version,
        "job": latest_job(VALIDATE, str(programme.pk)) if is_trained else training,
        "now": timezone.now(),
        "enough": FEWEST_STUDENTS,
        "fewest": SMALLEST_GROUP,
    }
    if version and (models := models_of(estimator)):
        figures = Figures(models.grading)
        context["test"] = version.validation and worded_test(version.validation, figures)
        with suppress(NoEstimateError):
            context |= _drawn(models.paths.tree(for_student=False).outline(), figures)
    return render(request, "curricula/forecasts/validation.html", context)


@require_POST
def train_now(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    request_training(programme_for_adviser(request.user, programme_id))
    return redirect("curricula:validation", programme_id)


def _drawn(outline: Branch, figures: Figures) -> dict[str, Any]:
    tree = word_tree(outline, figures)
    return {"tree": tree, "drawing": tree_drawing(tree, title=_("Former students' paths"))}
