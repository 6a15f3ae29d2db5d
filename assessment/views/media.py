"""Take in and serve pictures and recordings."""

import re
from collections.abc import Iterable, Iterator

from django import forms
from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from assessment.forms.media import MediaForm
from assessment.media_names import CONTENT_TYPES, is_recording
from assessment.models import Media
from assessment.queries.media import media_for
from assessment.services.media import store_media
from eduadapt.courses.models import Course

BYTE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)
CHUNK = 256 * 1024
# An SVG opened on its own is a document, which could otherwise run script as this site.
PICTURE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def with_upload(
    request: HttpRequest, course: Course, fields: Iterable[forms.BoundField]
) -> tuple[QueryDict, MediaForm | None]:
    """Return what was posted, with any uploaded file stored and named in its text, and the upload's form if refused.

    Whichever button was pressed, a chosen file is never dropped without a word.
    """
    sent = request.POST.copy()
    if not request.FILES and "attach" not in sent:
        return sent, None
    form = MediaForm(sent, request.FILES, beside=fields)
    if not form.is_valid():
        return sent, form
    store_media(course, {form.name: form.content})
    place = form.cleaned_data["place"]
    sent[place] = form.added_to(sent.get(place, ""))
    return sent, None


def _is_embedded(request: HttpRequest) -> bool:
    if destination := request.headers.get("Sec-Fetch-Dest"):
        return destination not in ("document", "frame", "iframe", "embed", "object")
    # Over plain HTTP browsers do not say, but only a visit asks for a page.
    return "text/html" not in request.headers.get("Accept", "")


def _asked_range(request: HttpRequest, size: int) -> range | None:
    """None asks for everything. RFC 9110 lets a server ignore several ranges, or a malformed one."""
    found = BYTE_RANGE.fullmatch(request.headers.get("Range", ""))
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(size, int(last) + 1) if last else size)


def _chunks(media: Media, part: range) -> Iterator[bytes]:
    with default_storage.open(media.path) as file:
        file.seek(part.start)
        for start in part[::CHUNK]:
            yield file.read(min(CHUNK, part.stop - start))


@require_safe
def media(request: HttpRequest, name: str) -> HttpResponseBase:
    found = media_for(request.user, name, is_embedded=_is_embedded(request))
    if found is None or not default_storage.exists(found.path):
        raise Http404
    asked = _asked_range(request, found.size)
    part = range(found.size) if asked is None else asked
    if not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{found.size}"})
    headers = {
        "Content-Type": CONTENT_TYPES[name.rpartition(".")[2]],
        "Content-Length": str(len(part)),
        "Accept-Ranges": "bytes",
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
        # A cached recording could be played again without asking. Another user's cookie misses the cache.
        "Cache-Control": "no-store" if is_recording(name) else "private, max-age=3600",
        "Vary": "Cookie",
    }
    if not is_recording(name):
        headers["Content-Security-Policy"] = PICTURE_POLICY
    if asked is not None:
        headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{found.size}"
    return StreamingHttpResponse(_chunks(found, part), status=200 if asked is None else 206, headers=headers)
