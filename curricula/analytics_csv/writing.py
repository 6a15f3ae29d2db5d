"""Write a rule book as a curriculum or, if every subject has its usual term, as a degree plan."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext as _

from curricula.rules import Need, Requisite, RuleBook, SubjectRule, needs_in
from curricula.rules.book import AND
from eduadapt.tables import listed

ID, NAME, PREFIX, NUMBER, CREDITS, TERM = "Course ID", "Course Name", "Prefix", "Number", "Credit Hours", "Term"
REQUISITES = {"prerequisites": "Prerequisites", "corequisites": "Corequisites", "together": "Strict-Corequisites"}
HEADER = (ID, NAME, PREFIX, NUMBER, *REQUISITES.values(), CREDITS, "Institution", "Canonical Name")
TITLES = ("Degree Plan", "Institution", "Degree Type", "System Type", "CIP")
ADDITIONAL = "Additional Courses"

Details = Mapping[str, str]


def flattened(requisite: Requisite | None) -> list[str]:
    """The format has no OR, so the first option stands for all."""
    if requisite is None or isinstance(requisite, Need):
        return [need.subject for need in needs_in(requisite)]
    parts = requisite.parts if requisite.word == AND else requisite.parts[:1]
    return list(dict.fromkeys(code for part in parts for code in flattened(part)))


def is_degree_plan(rules: RuleBook) -> bool:
    return bool(rules.subjects) and all(rule.usual_term for rule in rules.subjects.values())


def curriculum_rows(title: str, rules: RuleBook, titles: Details, details: Mapping[str, Details]) -> list[list[object]]:
    """`titles`, and each subject's `details`, are what an import kept."""
    is_plan = is_degree_plan(rules)
    ids = {code: number for number, code in enumerate(rules.subjects, 1)}
    header = [*HEADER, TERM] if is_plan else [*HEADER]

    def cells(rule: SubjectRule) -> list[object]:
        prefix, number = re.split(r"(?=\d)|$", rule.code, maxsplit=1)
        row: dict[str, object] = {ID: ids[rule.code], NAME: rule.name or rule.code, PREFIX: prefix, NUMBER: number}
        row |= {CREDITS: rule.credits, TERM: rule.usual_term, **details.get(rule.code, {})}
        for name, heading in REQUISITES.items():
            row[heading] = ";".join(str(ids[code]) for code in flattened(getattr(rule, name)))
        return [row.get(heading, "") for heading in header]

    regular = len(rules.calendar.seasons) - len(rules.calendar.optional)
    values = {"Degree Plan": title, "System Type": "quarter" if regular > 2 else "semester", **titles}
    rows: list[list[object]] = [["Curriculum", title]]
    rows += [[key, values.get(key, "")] for key in (TITLES if is_plan else TITLES[1:])]
    rows += [["Courses"], [*header], *(cells(rule) for rule in rules.subjects.values() if rule.required or not is_plan)]
    if is_plan and (electives := [cells(rule) for rule in rules.subjects.values() if not rule.required]):
        rows += [[ADDITIONAL], [*header], *electives]
    return [row + [""] * (len(header) - len(row)) for row in rows]


def losses(rules: RuleBook) -> list[str]:
    """What the file will not hold."""
    subjects, is_plan = rules.subjects.values(), is_degree_plan(rules)

    def has_options(rule: SubjectRule) -> bool:
        written = {code for name in REQUISITES for code in flattened(getattr(rule, name))}
        return any(need.subject not in written for need in rule.needs)

    affected = {
        _("The format has no “or”, so only the first option is written, as if it were required: %(codes)s."): [
            rule.code for rule in subjects if has_options(rule)
        ],
        _("Minimum grades are left out: %(codes)s."): [
            rule.code for rule in subjects if rule.minimum or any(need.minimum for need in rule.needs)
        ],
        _("The terms in which a subject is offered are left out: %(codes)s."): [
            rule.code for rule in subjects if rule.offered
        ],
        _("Electives look like required subjects, until every subject has a usual term: %(codes)s."): [
            rule.code for rule in subjects if not (rule.required or is_plan)
        ],
        _("Usual terms are left out, until every subject has one: %(codes)s."): [
            rule.code for rule in subjects if rule.usual_term and not is_plan
        ],
    }
    found = [text % {"codes": listed(codes)} for text, codes in affected.items() if codes]
    return [*found, _("The format has no place for fields, elective groups, credit limits or the grade scale.")]
