"""Put what a request changes, and every download, in the audit log."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from eduadapt.accounts.models import Learner
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Activity, Course
from eduadapt.courses.queries.owners import owner_of
from eduadapt.middleware import View


@contextmanager
def audited(
    request: HttpRequest,
    action: audit.Action,
    place: Activity | Course | None,
    detail: str = "",
    subject: audit.Subject = None,
) -> Iterator[None]:
    """The change inside and its entry are stored together, or neither is."""
    with transaction.atomic():
        yield
        if isinstance(place, Activity):
            place, detail = place.course, f"{place.title}: {detail}" if detail else place.title
        audit.record(signed_in(request), action, [subject], detail, course=place)


def log_downloads(get_response: View) -> View:
    """Every attachment counts as students' data unless its view says otherwise, so a new export cannot be missed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        route = request.resolver_match
        is_file = response.headers.get("Content-Disposition", "").startswith("attachment")
        if is_file and route and route.func not in audit.unlogged_views and request.user.is_authenticated:
            ids = [each for each in route.kwargs.values() if isinstance(each, UUID)]
            # The file's name is left out, since it may be a student's.
            titles = Activity.objects.filter(pk__in=ids).values_list("title", flat=True)
            detail = ": ".join([*titles, (route.url_name or "").replace("_", " ")])
            learner, course = owner_of(Learner, ids), owner_of(Course, ids)
            audit.record(signed_in(request), audit.Action.DOWNLOADED, [learner], detail, course=course)
        return response

    return middleware
