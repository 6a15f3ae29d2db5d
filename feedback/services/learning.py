"""Keep a library's models up to date. Each of these is called inside the transaction that made the change."""

from eduadapt.accounts.models import Learner
from feedback.models import Library


def documents_added(library: Library) -> None:
    """Called for every few dozen documents of a large batch."""


def documents_removed(library: Library) -> None:
    pass


def rating_changed(library: Library, learner: Learner) -> None:
    pass


def settings_changed(library: Library) -> None:
    """The language or the method is another now."""
