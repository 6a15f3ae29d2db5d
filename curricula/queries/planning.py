"""One student's rules and record, read once for all that a request does with their plans."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from curricula.estimates import Entry
from curricula.models import ProgrammeStudent
from curricula.queries.programmes import rules_for
from curricula.queries.records import record_of, term_namer
from curricula.queries.rule_wording import Wording, word_problem
from curricula.rules import Plan, Problem, Report
from curricula.rules.checking import report_on
from curricula.rules.situation import Situation


class Planning:
    def __init__(self, student: ProgrammeStudent) -> None:
        self.student = student
        self.rules = rules_for(student.programme, student.entry_year)
        self.record = record_of(student)
        self.term_name = term_namer(student)
        self._reports: dict[frozenset[tuple[str, int]], Report] = {}

    @cached_property
    def situation(self) -> Situation:
        return Situation(self.rules, self.record)

    def check(self, terms: Mapping[str, int]) -> Report:
        key = frozenset(terms.items())
        if key not in self._reports:
            self._reports[key] = report_on(self.situation, terms)
        return self._reports[key]

    def word(self, problem: Problem) -> Wording:
        return word_problem(problem, self.rules, self.term_name)

    def first_term_for(self, code: str, plan: Plan) -> int:
        """The first term with room in which the subject breaks no rule or, failing that, its usual one."""
        # In a term that has passed it is a problem, and a problem names the nearest better term.
        problems = report_on(self.situation, {**plan.terms, code: 0}).problems
        better = next((each.better_term for each in problems if each.subject == code), None)
        return better or max(self.rules.subjects[code].usual_term or 0, self.record.next_term)

    @cached_property
    def setbacks(self) -> dict[str, Entry]:
        """The last attempt at each subject that was tried, and does not count yet."""
        last = {entry.subject: entry for entry in sorted(self.record.entries, key=lambda entry: entry.term)}
        return {
            code: entry for code, entry in last.items() if code in self.rules.subjects and not self.is_covered(code)
        }

    def is_covered(self, code: str) -> bool:
        """Passed well enough, waived or in progress, in itself or by its substitute."""
        return self.situation.has(code) or self.situation.has(self.situation.substitutions.get(code, code))

    def lost_since(self, facts: set[str]) -> list[str]:
        """Subjects that were covered then and are not now, such as one that was under way and has been failed."""
        return [code for code in self.rules.subjects if f"{code} covered" in facts and not self.is_covered(code)]

    @cached_property
    def facts(self) -> dict[str, str]:
        """Each line of the record as a key, with the subject that it is about."""
        record = self.record
        found = {f"{each.subject} {each.term} {each.outcome:d} {each.points}": each.subject for each in record.entries}
        found |= {f"{code} waived": code for code in record.waived}
        found |= {f"{code} permitted": "" for code in record.permitted}
        found |= {f"{code} covered": code for code in self.rules.subjects if self.is_covered(code)}
        found[f"from term {record.next_term}"] = ""
        return found | {f"{code} by {other}": code for code, other in record.substitutions.items()}

    @cached_property
    def basis(self) -> str:
        """It changes whenever a check of the same plan could."""
        rules = (self.student.programme.version, self.rules.entry_year)
        record = (self.record.first_season, [entry.credits for entry in self.record.entries], sorted(self.facts))
        return hashlib.sha256(repr((rules, record)).encode()).hexdigest()
