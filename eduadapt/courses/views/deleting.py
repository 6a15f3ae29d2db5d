"""Delete a course, see what was recently deleted, and undo it."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.queries import signed_in
from eduadapt.courses.models import Activity, Course
from eduadapt.courses.queries.access import course_for_teacher, teaches
from eduadapt.courses.queries.deleted import KEPT_FOR, restorable_by
from eduadapt.courses.services import deleting


def offer_undo(request: HttpRequest, title: str, deleted: Course) -> None:
    """The base template turns the address in a message's tags into an Undo button."""
    text = _("“%(title)s” is deleted. It stays under Recently deleted, on your home page, for %(days)d days.")
    address = reverse("courses:restore", args=[deleted.pk])
    messages.success(request, text % {"title": title, "days": KEPT_FOR.days}, extra_tags=address)


@require_POST
def delete_course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    deleting.delete_course(signed_in(request), course)
    offer_undo(request, course.title, course)
    return redirect("home")


def recently_deleted(request: HttpRequest) -> HttpResponse:
    deleted = restorable_by(signed_in(request)).annotate(kept_until=F("deleted_at") + KEPT_FOR)
    held = Prefetch("activities", Activity.objects.exclude(course__taken_from=None), to_attr="held")
    page = Paginator(deleted.order_by("-deleted_at").prefetch_related(held), 50).get_page(request.GET.get("page"))
    return render(request, "courses/deleted.html", {"page": page, "days": KEPT_FOR.days})


@require_POST
def restore(request: HttpRequest, course_id: UUID) -> HttpResponse:
    user = signed_in(request)
    deleted = get_object_or_404(restorable_by(user), pk=course_id)
    home_id = deleted.taken_from_id or deleted.pk
    restored = deleting.restore(user, deleted)
    messages.success(request, _("“%(title)s” is back, with all its results.") % {"title": restored})
    return redirect("courses:course", home_id) if teaches(user, home_id) else redirect("courses:deleted")
