"""Check a plan against the rules."""

from collections.abc import Iterator, Mapping

from curricula.rules.book import AND, Need, RuleBook
from curricula.rules.plans import LAST_TERM, Plan, Record
from curricula.rules.progress import measure
from curricula.rules.reports import Kind, Problem, Progress, Report
from curricula.rules.requisites import join
from curricula.rules.situation import Situation, lacking


def check(rules: RuleBook, record: Record, plan: Plan) -> Report:
    """Only the terms to come are held to the rules: what is on the transcript has happened."""
    return report_on(Situation(rules, record), plan.terms)


def report_on(situation: Situation, planned: Mapping[str, int]) -> Report:
    rules = situation.rules
    in_order = sorted(planned.items(), key=lambda item: item[::-1])
    terms = {code: term for code, term in in_order if code in rules.subjects}
    progress = measure(situation, terms)
    problems = [Problem(Kind.UNKNOWN, code, term) for code, term in in_order if code not in terms]
    problems += [problem for code in terms for problem in _of_subject(situation, code, terms, progress.loads)]
    problems += [
        Problem(Kind.OVERLOAD, term=term, amount=load)
        for term, load in progress.loads.items()
        if rules.is_over_limit(load)
    ]
    return Report((*problems, *gaps_in(situation, progress)), tuple(_notes(situation, terms, progress)), progress)


def _of_subject(situation: Situation, code: str, terms: dict[str, int], loads: Mapping[int, float]) -> list[Problem]:
    term = terms[code]
    if not (kinds := list(situation.faults(code, term, terms))):
        return []
    parts = {
        Kind.PREREQUISITE: lacking(situation.before[code], terms, term - 1),
        Kind.COREQUISITE: lacking(situation.by[code], terms, term),
        Kind.TOGETHER: join(AND, [Need(each) for each in situation.beside[code] if terms.get(each) != term]),
    }
    first, credits = situation.record.next_term, situation.rules.subjects[code].credits
    last = min(max(first, *loads) + len(situation.rules.calendar.seasons), LAST_TERM)
    better = (
        other
        for other in sorted(range(first, last + 1), key=lambda other: abs(other - term))
        if not situation.rules.is_over_limit(loads.get(other, 0) + credits)
        and not any(situation.faults(code, other, terms))
    )
    better_term = next(better, None)
    return [Problem(kind, code, term, parts.get(kind), better_term=better_term) for kind in kinds]


def gaps_in(situation: Situation, progress: Progress) -> Iterator[Problem]:
    for code, rule in situation.rules.subjects.items():
        if rule.required and code not in progress.required.subjects:
            yield Problem(
                Kind.LOW_GRADE if code in situation.passed and not situation.has(code) else Kind.MISSING, code
            )
    for tally in progress.groups:
        if tally.short:
            yield Problem(Kind.GROUP_SHORT, amount=tally.short, group=tally.group)
    if (short := round(situation.rules.degree_credits - progress.credits.total, 6)) > 0:
        yield Problem(Kind.CREDITS_SHORT, amount=short)


def _notes(situation: Situation, terms: dict[str, int], progress: Progress) -> Iterator[Problem]:
    for code, term in terms.items():
        if situation.has(code) and not any(each in terms for each in situation.dependants[code]):
            yield Problem(Kind.REPEAT, code, term)
    last = max(progress.loads, default=0)
    for term, load in progress.loads.items():
        if term < last and situation.is_light(term, load):
            yield Problem(Kind.LIGHT, term=term, amount=load)
    if last > situation.rules.terms:
        yield Problem(Kind.LATE, term=last)
