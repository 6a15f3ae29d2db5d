"""Who a person is, and what they are called."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Model, Q
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.personal.rows import declared, rows_of

MOST_FOUND = 50
# A shorter text, or a number such as a year, is too likely to mean something else.
TELLING = re.compile(r"(?!\d{,4}$).{3,}")


@dataclass(frozen=True)
class Person:
    """An account, a learner or both. Failing those, one row of a table of past students."""

    user: User | None
    learner: Learner | None
    row: Model | None = None
    # What has been worked out about them in this request.
    known: dict[object, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, row: Model) -> "Person":
        """The person who is this row, or whom it names in a field `learner`."""
        if isinstance(row, User):
            return cls(row, getattr(row, "learner", None))
        learner = row if isinstance(row, Learner) else getattr(row, "learner", None)
        return cls(learner.user, learner) if learner else cls(None, None, row)

    def __str__(self) -> str:
        return str(self.roots[0])

    @property
    def roots(self) -> list[Model]:
        """The rows from which foreign keys lead to the rest."""
        return [each for each in (self.user, self.learner, self.row) if each]

    @property
    def learner_ids(self) -> list[UUID]:
        """For filters, in which a missing learner would match every row that has none."""
        return [self.learner.pk] if self.learner else []

    def get_absolute_url(self) -> str:
        return reverse("personal:person", args=[self.roots[0]._meta.label_lower, self.roots[0].pk])

    @cached_property
    def names(self) -> list[str]:
        """Every name, number and address under which they can be found, the longest first."""
        found = {
            name
            for model, personal in declared().items()
            if personal.found_by
            for names in rows_of(self, model).values_list(*personal.found_by.split())
            for name in names
        }
        return sorted(filter(None, found), key=lambda name: (-len(name), name))

    @property
    def telling_names(self) -> list[str]:
        return list(filter(TELLING.match, self.names))


def person_at(label: str, pk: str) -> Person:
    findable = {model._meta.label_lower: model for model, personal in declared().items() if personal.found_by}
    try:
        return Person.of(get_object_or_404(findable[label]._base_manager, pk=pk))
    except (KeyError, ValueError, ValidationError):
        raise Http404 from None


def people_called(search: str) -> list[Person]:
    """One more than `MOST_FOUND` at most, with accounts first."""
    found: dict[Person, None] = {}
    for model, personal in declared().items():
        if not (personal.found_by and search.split()) or len(found) > MOST_FOUND:
            continue
        rows = model._base_manager.order_by(*personal.found_by.split())
        for word in search.split():
            rows = rows.filter(Q.create([(f"{name}__icontains", word) for name in personal.found_by.split()], Q.OR))
        rows = rows.select_related({User: "learner", Learner: "user"}.get(model, "learner__user"))
        found |= dict.fromkeys(map(Person.of, rows[: MOST_FOUND + 1]))
    return sorted(found, key=lambda person: person.user is None)[: MOST_FOUND + 1]
