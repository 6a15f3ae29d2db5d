"""Fetch accounts for a visitor."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from eduadapt.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def administrator(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_superuser:
        raise PermissionDenied
    return user


def people_matching(search: str) -> QuerySet[User]:
    """Teachers come first: they are whom an administrator mostly looks after."""
    people = User.objects.order_by("-is_teacher", "name", "username")
    for word in search.split():
        people = people.filter(Q(name__icontains=word) | Q(username__icontains=word))
    return people
