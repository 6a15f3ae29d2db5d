"""The administrator's pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.forms import IdentityForm, PersonForm, SiteSettingsForm
from eduadapt.accounts.models import AuditEntry, SiteSettings, User
from eduadapt.accounts.queries import administrator, people_matching
from eduadapt.accounts.services import codes, users
from eduadapt.accounts.slips import slip_for
from eduadapt.accounts.ways_in import ways_in


def people(request: HttpRequest) -> HttpResponse:
    actor = administrator(request)
    form = IdentityForm(request.POST or None)
    if form.is_valid():
        made = users.make_account(actor, is_teacher="plain" not in request.POST, **form.cleaned_data)
        messages.success(request, _("The account is ready. Give %(name)s this code.") % {"name": made})
        return redirect("accounts:person", made.pk)
    search = request.GET.get("search", "")
    context = {
        "form": form,
        "search": search,
        "page": Paginator(people_matching(search), 50).get_page(request.GET.get("page")),
        "settings_form": SiteSettingsForm(instance=SiteSettings.current()),
    }
    return render(request, "accounts/people.html", context)


def person(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = administrator(request)
    subject = get_object_or_404(User, pk=user_id)
    form = PersonForm(
        request.POST or None, initial={field: getattr(subject, field) for field in PersonForm.base_fields}
    )
    # Otherwise the only administrator could lock everyone out.
    form.fields["is_active"].disabled = subject == actor
    if form.is_valid():
        users.change_account(actor, subject, **form.cleaned_data)
        messages.success(request, _("The account is saved."))
        return redirect("accounts:person", subject.pk)
    code = codes.unused_codes().filter(user=subject, issued_by=actor).first()
    context = {
        "person": subject,
        "ways_in": ways_in(subject),
        "form": form,
        "slip": code and slip_for(request, code),
        "entries": AuditEntry.objects.filter(subject=subject)[:20],
    }
    return render(request, "accounts/person.html", context)


@require_POST
def reset(request: HttpRequest, user_id: int) -> HttpResponse:
    codes.issue_codes(administrator(request), [get_object_or_404(User, pk=user_id)])
    return redirect("accounts:person", user_id)


@require_POST
def registration(request: HttpRequest) -> HttpResponse:
    allowed = "self_registration" in request.POST
    users.allow_self_registration(administrator(request), allowed=allowed)
    messages.success(request, _("Anyone may now make an account.") if allowed else _("New accounts now need a code."))
    return redirect("accounts:people")
