"""The three answers about a plan: its expected GPA, the evidence, and what to change. All of it is fit for students."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from curricula.estimates import (
    Method,
    Models,
    NoEstimateError,
    Outcome,
    PathsEstimate,
    PathTree,
    PersonalEstimate,
    Profile,
    Reason,
    estimate_personal,
    similar_tree,
)
from curricula.models import ProgrammeStudent
from curricula.models.forecasts import METHOD_NAMES
from curricula.queries.estimate_wording import (
    Figures,
    in_a_hundred,
    word_change,
    word_lack,
    word_paths_evidence,
    word_personal_evidence,
)
from curricula.queries.profiles import student_profile
from curricula.queries.records import term_namer
from curricula.queries.suggestions import Studies, path_suggestions, personal_suggestions
from curricula.queries.trained import TRAIN, estimator_of, models_of
from curricula.rules import Change, Plan, Problem, Record, RuleBook, check
from eduadapt.jobs.queries import latest_job

MOST_RISKS = 3


@dataclass(frozen=True)
class Offer:
    change: Change
    steps: list[str]
    gain: str


@dataclass(frozen=True)
class Answer:
    method: Method
    lack: str = ""  # what would be enough, if it is unavailable
    gpa: str = ""
    low: str = ""
    high: str = ""
    evidence: str = ""
    offers: list[Offer] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(METHOD_NAMES[self.method])


class Outlook:
    """Each part is worked out when a page first asks for it."""

    def __init__(self, student: ProgrammeStudent, studies: Studies) -> None:
        self.student, self.studies, self.entries = student, studies, studies.entries()
        estimator = estimator_of(student.programme)
        self.method, self.models = Method(estimator.method), models_of(estimator)
        self.term_name = term_namer(student)
        self.exact, self.rough = Figures(studies.rules.grading), Figures(studies.rules.grading, is_rough=True)

    @cached_property
    def profile(self) -> Profile | None:
        return student_profile(self.student)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return check(self.studies.rules, self.studies.record, self.studies.plan).problems

    @property
    def is_unfinished(self) -> bool:
        return any(problem.is_gap for problem in self.problems)

    @cached_property
    def chosen(self) -> Answer:
        return self.answer(self.method)

    def __str__(self) -> str:
        """In brief, for comparing plans."""
        found = self._estimate(self.method)
        return _("Unavailable") if found.lack else _("%(gpa)s, likely %(low)s to %(high)s") % vars(found)

    def answer(self, method: Method) -> Answer:
        found = self._estimate(method)
        if found.lack or self.problems:
            return found
        if method == Method.PERSONAL:
            figures, suggestions = self.exact, personal_suggestions(self._ready(), self.studies, self.profile)
        else:
            figures, suggestions = self.rough, path_suggestions(self.tree(method), self.studies)
        offers = [
            Offer(each.change, word_change(each.change, self.studies.rules, self.term_name), figures.gain(each.gain))
            for each in suggestions
        ]
        return replace(found, offers=offers)

    def tree(self, method: Method) -> PathTree:
        """Raises `NoEstimateError`."""
        if method == Method.SIMILAR:
            return similar_tree(self._ready(), self.entries, self.profile, for_student=True)
        return self._ready().paths.tree(for_student=True)

    @cached_property
    def personal(self) -> PersonalEstimate | None:
        """The warnings come from it, whatever the programme's method."""
        try:
            return estimate_personal(self._ready(), self.entries, self.profile, self.studies.rules.retake)
        except NoEstimateError:
            return None

    @cached_property
    def risks(self) -> list[tuple[str, int]]:
        """Subjects, and in how many of 100 cases they are failed."""
        riskiest = self.personal.riskiest[:MOST_RISKS] if self.personal else []
        return [(self.studies.rules.title(each.subject), in_a_hundred(each.failing or 0)) for each in riskiest]

    @cached_property
    def heavy_terms(self) -> list[str]:
        terms = self.personal.terms if self.personal else []
        return [self.term_name(t.term) for t in terms if t.overloaded and t.term >= self.studies.record.next_term]

    @property
    def finishing(self) -> int | None:
        return in_a_hundred(self.personal.finishing) if self.personal and self.personal.finishing is not None else None

    @property
    def subjects(self) -> list[tuple[str, str, str, int | None]]:
        """Each subject to come, with its term, its expected points, and its failures in 100."""
        points, title = self.rough.points, self.studies.rules.title
        return [
            (
                title(each.subject),
                self.term_name(each.term),
                points(each.points),
                None if each.failing is None else in_a_hundred(each.failing),
            )
            for each in (self.personal.subjects if self.personal else [])
        ]

    def _ready(self) -> Models:
        if self.models is None:
            raise NoEstimateError(Reason.TOO_FEW_STUDENTS)
        if not any(entry.outcome == Outcome.PLANNED and entry.counts for entry in self.entries):
            raise NoEstimateError(Reason.NOTHING_GRADED)
        return self.models

    def _estimate(self, method: Method) -> Answer:
        found: PersonalEstimate | PathsEstimate
        try:
            self._ready()
            if method != Method.PERSONAL:
                found, figures = self.tree(method).estimate(self.entries), self.rough
                evidence = word_paths_evidence(found, figures)
            elif self.personal:
                found, figures, evidence = self.personal, self.exact, word_personal_evidence(self.personal)
            else:
                raise NoEstimateError(Reason.TOO_FEW_STUDENTS)
        except NoEstimateError as error:
            job = None if self.models else latest_job(TRAIN, str(self.student.programme_id))
            if job and job.is_pending:
                return Answer(method, _("It is being worked out. Look again soon."))
            return Answer(method, word_lack(error.reason, method))
        gpa, low, high = map(figures.points, (found.gpa, found.low, found.high))
        return Answer(method, "", gpa, low, high, evidence)


def estimate_context(student: ProgrammeStudent, record: Record, rules: RuleBook, plan: Plan) -> dict[str, Any]:
    """For `curricula/forecasts/_estimate.html`."""
    return {"outlook": Outlook(student, Studies(rules, record, plan))}
