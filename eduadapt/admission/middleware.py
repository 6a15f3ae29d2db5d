"""Refuse a request that is too large or comes too fast, and take out of it what no database can hold."""

from collections.abc import Callable
from typing import Any, TypeVar

from allauth.account.adapter import get_adapter
from django.contrib.auth import SESSION_KEY
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.admission import rates, refusals

View = TypeVar("View", bound=Callable[..., HttpResponse])

REGISTERING_ROUTES = {"account_signup", "courses:join"}


def takes_files_of(most_bytes: int) -> Callable[[View], View]:
    """For a view whose files may together be larger than `MAX_UPLOAD_BYTES`."""

    def mark(view: View) -> View:
        view.most_file_bytes = most_bytes  # type: ignore[attr-defined]
        return view

    return mark


class Admission:
    """Stands after the sessions, and before the CSRF check, which is the first to read a body."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        # Learnt from their responses, so that no export can be left out.
        self._downloading_routes: set[str] = set()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return self._get_response(request)
        if "\0" in request.path:
            raise Http404
        visitor = _visitor(request)
        if refusal := _spend(rates.REQUESTS if _is_signed_in(request) else rates.SIGNED_OUT_REQUESTS, visitor):
            return refusal
        response = self._get_response(request)
        if request.resolver_match and response.get("Content-Disposition", "").startswith("attachment"):
            self._downloading_routes.add(request.resolver_match.view_name)
            rates.DOWNLOADS.count(visitor)
        return response

    def process_view(self, request: HttpRequest, view: object, *arguments: Any) -> HttpResponse | None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        if refusal := _check_length(request, getattr(view, "most_file_bytes", limits.MAX_UPLOAD_BYTES)):
            return refusal
        if route in self._downloading_routes and (wait := rates.DOWNLOADS.wait(_visitor(request))):
            return refusals.too_fast(rates.DOWNLOADS.refusal, wait)
        if "%00" in request.META.get("QUERY_STRING", ""):
            request.GET = _without_nul(request.GET)
        if request.method != "POST":
            return None
        request.POST = _without_nul(request.POST)
        if route in REGISTERING_ROUTES and not _is_signed_in(request):
            return _spend(rates.REGISTRATIONS, _visitor(request))
        return _spend(rates.UPLOADS, _visitor(request)) if request.FILES else None


def _is_signed_in(request: HttpRequest) -> bool:
    # Every page reads the session anyway.
    return SESSION_KEY in request.session


def _visitor(request: HttpRequest) -> str:
    """A whole school shares one address, so people who are signed in count by their account."""
    return str(request.session.get(SESSION_KEY) or get_adapter().get_client_ip(request))


def _spend(rate: rates.Rate, visitor: str) -> HttpResponse | None:
    if wait := rate.wait(visitor):
        return refusals.too_fast(rate.refusal, wait)
    rate.count(visitor)
    return None


def _check_length(request: HttpRequest, most_file_bytes: int) -> HttpResponse | None:
    """Django reads no more of a body than its declared length, and the web server has checked that this is a number."""
    beyond_text = int(request.META.get("CONTENT_LENGTH") or 0) - limits.MAX_FORM_BYTES
    if beyond_text <= 0:
        return None
    if request.content_type != "multipart/form-data":
        return refusals.form_too_large()
    if not _is_signed_in(request):
        cause = _("You are not signed in, and can send only %(limit)d MB. Sign in first.")
        return refusals.too_large(cause % {"limit": limits.MAX_FORM_BYTES // limits.MEGABYTE})
    if beyond_text > most_file_bytes:
        cause = _("This page takes files of up to %(limit)d MB in all.")
        return refusals.too_large(cause % {"limit": most_file_bytes // limits.MEGABYTE})
    return None


def _without_nul(sent: QueryDict) -> Any:
    """PostgreSQL can neither store nor search for a NUL. It comes with pasted text, and nobody means it."""
    if not any("\0" in value for _name, values in sent.lists() for value in values):
        return sent
    cleaned = QueryDict(mutable=True)
    for name, values in sent.lists():
        cleaned.setlist(name, [value.replace("\0", "") for value in values])
    return cleaned
