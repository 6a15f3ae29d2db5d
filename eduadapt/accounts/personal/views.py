"""A person's own download, and the administrator's pages."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.personal import erasing, exporting
from eduadapt.accounts.personal.people import MOST_FOUND, Person, people_called, person_at
from eduadapt.accounts.queries import administrator, signed_in
from eduadapt.accounts.services.audit import unlogged_download

LONGEST_SEARCH = 150


def _download(content: bytes) -> HttpResponse:
    disposition = content_disposition_header(True, f"personal-data-{timezone.localdate()}.zip")
    return HttpResponse(content, content_type="application/zip", headers={"Content-Disposition": disposition})


@unlogged_download
@require_POST
def own(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    return _download(exporting.export(user, Person.of(user), is_own=True))


def find(request: HttpRequest) -> HttpResponse:
    administrator(request)
    search = request.GET.get("search", "").replace("\0", "")[:LONGEST_SEARCH].strip()
    found = people_called(search)
    context = {"search": search, "people": found[:MOST_FOUND], "has_more": len(found) > MOST_FOUND}
    return render(request, "personal/find.html", context)


def person(request: HttpRequest, label: str, pk: str) -> HttpResponse:
    actor, subject = administrator(request), person_at(label, pk)
    if request.method == "POST":
        try:
            if "confirmed" not in request.POST:
                raise ValidationError(_("Tick the box to confirm. Nothing was erased."))
            erasing.erase(actor, subject)
        except ValidationError as refusal:
            messages.error(request, refusal.messages[0])
            return redirect(subject)
        messages.success(request, _("The person is erased. The models are now being trained again without them."))
        return redirect("personal:find")
    context = {
        "person": subject,
        "preview": erasing.preview(subject),
        "namesakes": [each for each in people_called(str(subject)) if each != subject and str(each) == str(subject)],
    }
    return render(request, "personal/person.html", context)


@unlogged_download
@require_POST
def export(request: HttpRequest, label: str, pk: str) -> HttpResponse:
    return _download(exporting.export(administrator(request), person_at(label, pk), is_own=False))
