"""The shelf's part of the home page."""

from eduadapt.accounts.models import User
from eduadapt.registry import HomePanel
from feedback.models import Document
from feedback.queries.access import courses_for


def shelf_panel(user: User) -> HomePanel | None:
    """For someone with no course, who may have come only to read."""
    if courses_for(user).exists():
        return None
    return HomePanel("feedback/_home.html", {}, is_role=Document.objects.filter(library__owner__user=user).exists())
