"""Erase a person, and say beforehand what that will do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.accounts.personal.exporting import title_of, work_of
from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import any_of, declared, rows_naming, rows_of, takes_others_along
from eduadapt.accounts.services import audit

ERASED = "(erased)"


@dataclass
class Preview:
    """Counts are by the title of their kind of record."""

    places: list[str] = field(default_factory=list)  # their courses and the like, to tell them from a namesake
    theirs: dict[str, int] = field(default_factory=dict)
    others: dict[str, int] = field(default_factory=dict)
    unsigned: dict[str, int] = field(default_factory=dict)
    abandoned: list[str] = field(default_factory=list)  # courses and the like that nobody else looks after


def preview(person: Person) -> Preview:
    found = Preview()
    for model, personal in declared().items():
        title, theirs, work = title_of(model), rows_of(person, model).count(), work_of(person, model)
        for counts, count in (
            (found.theirs, theirs),
            (found.others, rows_of(person, model, along=True).count() - theirs if takes_others_along(model) else 0),
            (found.unsigned, (work | rows_naming(person, model, personal.about)).count()),
        ):
            if count:
                counts[title] = counts.get(title, 0) + count
        if personal.place and theirs:
            found.places += rows_of(person, model).order_by().values_list(personal.place, flat=True).distinct()
        for members in (each.name for each in model._meta.many_to_many if each.name in personal.by.split()):
            alone = model._base_manager.filter(pk__in=work).alias(headcount=Count(members)).filter(headcount=1)
            found.abandoned += map(str, alone)
    found.places = sorted(set(found.places))
    return found


@transaction.atomic
def erase(actor: User, person: Person) -> None:
    """Wholly or not at all. Raises `ValidationError`."""
    # The lock keeps two administrators from erasing each other.
    administrators = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    if actor == person.user or actor not in administrators.select_for_update(no_key=True):
        raise ValidationError(_("Only another administrator can erase you, so that the site always has one."))
    # Nothing new can point to a locked row, so the listeners see all that will go.
    if not all(type(root)._base_manager.select_for_update().filter(pk=root.pk).first() for root in person.roots):
        raise ValidationError(_("This person is erased already."))
    names, models = person.telling_names, declared()
    for listener in registry.erasure_listeners:
        listener(person)
    for model, personal in models.items():
        for text in personal.names_in.split():
            strike(model._base_manager.all(), text, names)
        if personal.also:
            rows_of(person, model).delete()
    for root in person.roots:
        type(root)._base_manager.filter(pk=root.pk).delete()
    kind = "An account" if person.user else "Someone without an account"
    audit.record(actor, audit.Action.PERSON_ERASED, [None], kind)


def whole_words(names: Iterable[str]) -> re.Pattern[str]:
    """With no names it matches nothing."""
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![^\W_])", re.IGNORECASE)


def strike(rows: QuerySet[Any], text: str, names: list[str]) -> None:
    """Take the names out of the field `text`."""
    longest, words = rows.model._meta.get_field(text).max_length, whole_words(names)
    likely = rows & any_of(rows.model, [Q(**{f"{text}__icontains": name}) for name in names])
    for pk, old in likely.values_list("pk", text):
        rows.filter(pk=pk).update(**{text: words.sub(ERASED, old)[:longest]})
