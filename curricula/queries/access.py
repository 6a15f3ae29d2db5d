"""Fetch programmes and their rule books for a user. Whatever a user may not see does not exist for them."""

from collections import Counter
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from curricula.models import EntryYear, Plan, Programme
from eduadapt.accounts.models import User
from eduadapt.courses.queries.access import Visitor
from eduadapt.registry import HomePanel


def programmes_advised(user: Visitor) -> QuerySet[Programme]:
    """An administrator appoints advisers, but sees a programme's students and rules only as one of them."""
    return Programme.objects.filter(advisers=user) if user.is_authenticated else Programme.objects.none()


def programme_for_adviser(user: Visitor, programme_id: UUID) -> Programme:
    return get_object_or_404(programmes_advised(user), pk=programme_id)


def book_for_adviser(user: Visitor, book_id: UUID) -> EntryYear:
    books = EntryYear.objects.filter(programme__in=programmes_advised(user))
    return get_object_or_404(books.select_related("programme"), pk=book_id)


def all_advisers() -> QuerySet[User]:
    return User.objects.exclude(programmes_advised=None)


def administrator_panel(user: User) -> HomePanel | None:
    if not user.is_superuser:
        return None
    return HomePanel("curricula/programmes/_home.html", {"programmes": Programme.objects.prefetch_related("advisers")})


def adviser_panel(user: User) -> HomePanel | None:
    programmes = list(programmes_advised(user))
    if not programmes:
        return None
    sent = Plan.objects.filter(state=Plan.State.WAITING, student__programme__in=programmes)
    waiting = Counter(sent.values_list("student__programme", flat=True))
    rows = [(each, waiting[each.pk]) for each in programmes]
    return HomePanel("curricula/programmes/_advised.html", {"programmes": rows})
