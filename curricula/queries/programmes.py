"""A programme's rules as the engine takes them, and the names of its terms and grades."""

from functools import lru_cache
from uuid import UUID

from curricula.estimates import Retake
from curricula.models import EntryYear, Listing, Programme
from curricula.rules import Calendar, Group, RuleBook, SubjectRule, parse
from curricula.transcripts.terms import MONTHS, SEASONS


def rules_for(programme: Programme, entry_year: int | None = None) -> RuleBook:
    """The rules for a student who entered in that year, or the newest. It costs no query while they stay the same."""
    return _rules(book_id_for(programme, entry_year), programme.version)


def book_id_for(programme: Programme, entry_year: int | None = None) -> UUID:
    books = _books(programme.pk, programme.version)
    return next((pk for year, pk in books if entry_year is None or year <= entry_year), books[-1][1])


@lru_cache(256)
def _books(programme_id: UUID, version: UUID) -> list[tuple[int, UUID]]:
    return list(EntryYear.objects.filter(programme=programme_id).order_by("-year").values_list("year", "pk"))


@lru_cache(128)
def _rules(book_id: UUID, version: UUID) -> RuleBook:
    return read_rules(EntryYear.objects.select_related("programme").get(pk=book_id))


def read_rules(book: EntryYear) -> RuleBook:
    listings = sorted(book.listings.select_related("subject"), key=lambda listing: listing.subject.code)
    return RuleBook(
        {listing.subject.code: rule_of(listing) for listing in listings},
        tuple(Group(each.name, tuple(each.subjects), each.amount, each.in_credits) for each in book.groups.all()),
        book.programme.scale,
        book.programme.calendar,
        book.terms,
        book.degree_credits,
        book.most_credits,
        book.fewest_credits,
        Retake(book.retake),
        book.year,
    )


def rule_of(listing: Listing) -> SubjectRule:
    return SubjectRule(
        listing.subject.code,
        listing.subject.name,
        listing.credits,
        listing.required,
        listing.subject.field,
        frozenset(listing.offered),
        parse(listing.prerequisites),
        parse(listing.corequisites),
        parse(listing.together),
        listing.minimum,
        listing.usual_term,
    )


def season_months(calendar: Calendar) -> list[int | None]:
    """About the month in which each season starts, where its name tells."""
    return [(SEASONS | MONTHS).get(name.casefold().split()[0]) for name in calendar.seasons]


def term_name(calendar: Calendar, entry_year: int, term: int, first_season: int = 0) -> str:
    """Such as "Spring 2025". `entry_year` is the year in which the student's first academic year began."""
    season = calendar.season(term, first_season)
    year = entry_year + (first_season + term - 1) // len(calendar.seasons)
    months = season_months(calendar)
    if (first := months[0]) and (month := months[season]):
        return f"{calendar.seasons[season]} {year + (month < first)}"
    return f"{calendar.seasons[season]}, {year}"
