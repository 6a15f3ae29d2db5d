"""An administrator searches the audit log."""

from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db.models import Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import AuditEntry, Learner, User
from eduadapt.accounts.queries import administrator

PAGE_SIZE = 50


class SearchForm(forms.Form):
    person = forms.CharField(label=_("Name or username"), required=False, max_length=150)
    course = forms.TypedChoiceField(label=_("Course"), required=False, coerce=UUID)
    action = forms.ChoiceField(
        label=_("Action"), required=False, choices=[("", _("Any action")), *AuditEntry.Action.choices]
    )
    words = forms.CharField(label=_("Words in the details"), required=False, max_length=150)

    def __init__(self, sent: QueryDict) -> None:
        super().__init__(sent)
        courses = (
            AuditEntry.objects.exclude(course_id=None).values_list("course_id").annotate(title=Max("course_title"))
        )
        self.fields["course"].choices = [("", _("Any course")), *courses.order_by("title")]  # type: ignore[attr-defined]

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        asked = self.cleaned_data
        lookups = {"course_id": asked["course"], "action": asked["action"], "detail__icontains": asked["words"]}
        found = AuditEntry.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
        return found.filter(_by_or_about(asked["person"])) if asked["person"] else found


def _by_or_about(name: str) -> Q:
    users = User.objects.filter(Q(name__icontains=name) | Q(username__icontains=name))
    learners = Learner.objects.filter(name__icontains=name)
    copied = Q(actor_name__icontains=name) | Q(subject_name__icontains=name)
    return Q(actor__in=users) | Q(subject__in=users) | Q(learner__in=learners) | copied


def audit_log(request: HttpRequest) -> HttpResponse:
    administrator(request)
    form = SearchForm(request.GET)
    entries = form.entries().prefetch_related("actor", "subject", "learner")
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "accounts/audit.html", {"form": form, "page": page})
