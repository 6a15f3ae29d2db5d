"""Make programmes and change their rules. Every change runs inside `changing`."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction

from curricula.models import ElectiveGroup, EntryYear, Listing, Programme, Storyboard, Subject
from curricula.queries.programmes import read_rules
from curricula.rules import RuleBook, SubjectRule, written
from eduadapt.accounts.models import User

LIMITS = ("terms", "degree_credits", "most_credits", "fewest_credits", "retake")
# Each is called with a programme whose rules have changed, inside that transaction.
rule_listeners: list[Callable[[Programme], object]] = []


@contextmanager
def changing(programme: Programme) -> Iterator[None]:
    """Locks the programme, so that what is checked inside still holds when it is saved."""
    with transaction.atomic():
        version = uuid.uuid4()
        Programme.objects.filter(pk=programme.pk).update(version=version)
        yield
        programme.version = version
        for listener in rule_listeners:
            listener(programme)


@transaction.atomic
def create_programme(title: str, rules: RuleBook, advisers: Iterable[User] = ()) -> Programme:
    """With `rules` as its first rule book, for `rules.entry_year`."""
    programme = Programme.objects.create(
        title=title,
        seasons=list(rules.calendar.seasons),
        optional_seasons=[rules.calendar.seasons[season] for season in sorted(rules.calendar.optional)],
        grades=[list(pair) for pair in rules.scale.grades.items()],
        lowest_points=rules.scale.lowest,
        highest_points=rules.scale.highest,
        pass_mark=rules.scale.pass_mark,
    )
    programme.advisers.set(advisers)
    _add_book(programme, rules)
    return programme


def add_entry_year(programme: Programme, rules: RuleBook) -> EntryYear:
    """The scale and calendar stay the programme's."""
    with changing(programme):
        return _add_book(programme, rules)


def copy_entry_year(source: EntryYear, year: int) -> EntryYear:
    with changing(source.programme):
        details = dict(source.listings.values_list("subject__code", "details"))
        book = _add_book(source.programme, replace(read_rules(source), entry_year=year), details)
        EntryYear.objects.filter(pk=book.pk).update(details=source.details)
        Storyboard.objects.filter(entry_year=book).update(content=source.storyboard.content)
        return book


def _add_book(programme: Programme, rules: RuleBook, details: Mapping[str, object] | None = None) -> EntryYear:
    limits = {name: getattr(rules, name) for name in LIMITS}
    book = programme.entry_years.create(year=rules.entry_year, storyboard=Storyboard.objects.create(), **limits)
    store_subjects(book, list(rules.subjects.values()), details)
    ElectiveGroup.objects.bulk_create(ElectiveGroup(book=book, **vars(group)) for group in rules.groups)
    return book


def store_subjects(book: EntryYear, rules: list[SubjectRule], details: Mapping[str, object] | None = None) -> None:
    """Add these subjects to a book, or overwrite them. A subject's name and field hold for every entry year."""
    Subject.objects.bulk_create(
        [Subject(programme=book.programme, code=rule.code, name=rule.name, field=rule.field) for rule in rules],
        update_conflicts=True,
        unique_fields=["programme", "code"],
        update_fields=["name", "field"],
    )
    ids = dict(book.programme.subjects.values_list("code", "pk"))
    listings = [
        Listing(
            book=book,
            subject_id=ids[rule.code],
            credits=rule.credits,
            required=rule.required,
            offered=sorted(rule.offered),
            prerequisites=written(rule.prerequisites),
            corequisites=written(rule.corequisites),
            together=written(rule.together),
            minimum=rule.minimum,
            usual_term=rule.usual_term,
            details=(details or {}).get(rule.code, {}),
        )
        for rule in rules
    ]
    fields = ["credits", "required", "offered", "prerequisites", "corequisites", "together", "minimum", "usual_term"]
    Listing.objects.bulk_create(
        listings,
        update_conflicts=True,
        unique_fields=["book", "subject"],
        update_fields=fields if details is None else [*fields, "details"],
    )
