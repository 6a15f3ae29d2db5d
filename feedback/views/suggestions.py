"""A reader's first steps and suggestions, and how good the estimates are."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from eduadapt.jobs.queries import latest_job
from feedback.difficulty import FEWEST_RATERS
from feedback.forms.suggestions import InterestsForm
from feedback.models import Accuracy
from feedback.queries.access import library_for, library_for_manager
from feedback.queries.documents import listed
from feedback.queries.fit import fit_for, mark_of
from feedback.queries.interests import chosen_topics, offered_topics
from feedback.queries.learnt import PLACE, learnt_about, training_job
from feedback.queries.reasons import patterns, reason
from feedback.queries.suggestions import FIRST_TEXTS, first_texts, suggest
from feedback.services import learning
from feedback.services.suggestions import choose_interests
from feedback.views.pages import library_page


@require_safe
def suggestions(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    fit = fit_for(access.library, access.learner)
    learnt, ids, rated = fit.learnt, fit.learnt.documents.ids, len(fit.ratings)
    chosen = chosen_topics(access, learnt)
    interests, has_choice = chosen or [], bool(offered_topics(learnt))
    context: dict[str, object] = {"has_documents": bool(len(ids)), "has_choice": has_choice, "rated": rated}
    if not learnt.has_topics:
        context["job"] = training_job(access.library) or latest_job(PLACE, str(library_id))
    if chosen is None and has_choice and not rated and len(ids) > FIRST_TEXTS:
        context["form"] = InterestsForm(learnt=learnt, chosen=None)
    elif len(ids):
        first = first_texts(learnt, interests) if rated < min(FIRST_TEXTS, len(ids)) else []
        rows = suggest(fit, interests, without=first) if rated or fit.elsewhere else []
        found = {document.pk: document for document in listed(access, ids[first + rows])}
        context |= {
            "first": [found[ids[row]] for row in first if ids[row] in found],
            "suggested": [
                (found[ids[row]], mark_of(fit.stars[row]).label, reason(fit, row, interests))
                for row in rows
                if ids[row] in found
            ],
            "interests": [learnt.labels[topic] for topic in interests],
            "patterns": patterns(fit),
        }
    return library_page(request, access, "feedback/suggestions/for_you.html", "suggestions", **context)


def interests(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    learnt = learnt_about(access.library)
    sent = request.POST if request.method == "POST" else None
    form = InterestsForm(sent, learnt=learnt, chosen=chosen_topics(access, learnt))
    if form.is_valid():
        choose_interests(access, learnt, form.cleaned_data["topics"])
        return redirect("feedback:suggestions", library_id)
    return library_page(request, access, "feedback/suggestions/interests.html", "suggestions", form=form)


@require_safe
def model(request: HttpRequest, library_id: UUID) -> HttpResponse:
    """Not for students, since its figures may rest on a few classmates."""
    access = library_for_manager(request.user, library_id)
    context = {
        "accuracy": Accuracy.objects.filter(topic_set__library=access.library).select_related("topic_set").first(),
        "job": training_job(access.library),
        "fewest_raters": FEWEST_RATERS,
    }
    return library_page(request, access, "feedback/suggestions/model.html", "suggestions", **context)


@require_POST
def train(request: HttpRequest, library_id: UUID) -> HttpResponse:
    learning.retrain(library_for_manager(request.user, library_id).library)
    messages.success(request, _("Training will start in a moment. Every rating is kept."))
    return redirect("feedback:model", library_id)
