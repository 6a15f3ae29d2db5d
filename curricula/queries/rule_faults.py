"""What is wrong with a rule book itself, in words."""

from functools import lru_cache
from uuid import UUID

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from curricula.models import EntryYear
from curricula.queries.programmes import rules_for
from curricula.queries.rule_wording import word_problem
from curricula.rules import CannotFillError, Plan, Record, RequisiteError, RuleBook, fill
from curricula.rules.bottlenecks import clashes, cycles

OBSTACLES_NAMED = 10


def word_cycles(rules: RuleBook) -> list[tuple[list[str], str]]:
    text = _("No one could take these subjects, since each needs the next: %(ring)s.")
    return [(ring, text % {"ring": " → ".join([*ring, ring[0]])}) for ring in cycles(rules)]


def word_requisite_error(error: RequisiteError) -> str:
    found = f"“{error.found}”" if error.found else _("the end")
    return {
        "subject": _("Expected a subject's code, but found %(found)s."),
        "closing": _("Expected a closing bracket, but found %(found)s."),
        "joint": _("Expected “and” or “or”, but found %(found)s."),
        "brackets": _("Use brackets to show which comes first, “and” or “or”: A and (B or C)."),
        "shallower": _("There are too many brackets inside each other."),
    }[error.expected] % {"found": found}


def try_rules(rules: RuleBook) -> tuple[int, list[str]]:
    """The terms that a new student's filled plan takes, or else what stands in its way."""
    try:
        return max(fill(rules, Record(), Plan()).terms.values(), default=0), []
    except CannotFillError as error:
        text = _("%(code)s must be taken together with %(partner)s, but its prerequisites put %(partner)s earlier.")
        causes = [text % {"code": code, "partner": partner} for code, partner in clashes(rules)]
        return 0, causes or [word_problem(problem, rules).what for problem in error.problems[:OBSTACLES_NAMED]]


def trial_of(book: EntryYear) -> tuple[int, list[str]]:
    """`try_rules`, remembered while the rules stay the same: the search of a large book takes a while."""
    return _trial(book, book.programme.version, get_language())


@lru_cache(128)
def _trial(book: EntryYear, _version: UUID, _language: str) -> tuple[int, list[str]]:
    return try_rules(rules_for(book.programme, book.year))
