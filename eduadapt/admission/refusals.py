"""The pages that refuse a request. They are drawn without the request, so they cost no query and read no body."""

import math

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from eduadapt import limits
from eduadapt.outages import outage_page


def too_large(cause: str) -> HttpResponse:
    return _page(413, _("That is too much to send"), cause, _("Go back, and send less at a time."))


def form_too_large() -> HttpResponse:
    return too_large(_("A form can hold %(limit)d MB of text.") % {"limit": limits.MAX_FORM_BYTES // limits.MEGABYTE})


def too_fast(cause: str, wait: float) -> HttpResponse:
    seconds = math.ceil(wait)
    advice = ngettext(
        "Wait %(count)d second, then reload this page to send it again.",
        "Wait %(count)d seconds, then reload this page to send it again.",
        seconds,
    )
    response = _page(429, _("Too many requests"), cause, advice % {"count": seconds})
    response["Retry-After"] = seconds
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's handler for status 400, which is also where its own limits end up."""
    # Django takes any failure to save a session for a bad request.
    if outage := outage_page(request, exception):
        return outage
    match exception:
        case RequestDataTooBig():
            return form_too_large()
        case TooManyFieldsSent():
            return too_large(_("A form can hold %(limit)s fields.") % {"limit": f"{limits.MAX_FORM_FIELDS:,}"})
        case TooManyFilesSent():
            return too_large(_("A form can hold %(limit)d files.") % {"limit": limits.MAX_FORM_FILES})
    cause = _("The request was damaged, or was sent to an address that this site does not know as its own.")
    return _page(400, _("That request could not be read"), cause, _("Go back, reload the page and try again."))


def _page(status: int, heading: str, cause: str, advice: str) -> HttpResponse:
    context = {"heading": heading, "cause": cause, "advice": advice}
    return HttpResponse(render_to_string("eduadapt/refused.html", context), status=status)
