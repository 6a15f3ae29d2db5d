"""A rule book as the owner of a storyboard, which is generated from its rules."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from curricula.estimates import Outcome
from curricula.graphs.boards import ACTIVITY, END, EPISODE, START, SUBJECT, Board, Edge, Graph, Node
from curricula.graphs.conditions import Fact, Thing, quote
from curricula.models import EntryYear, ProgrammeStudent, Storyboard
from curricula.queries.programmes import rules_for
from curricula.queries.records import record_of
from curricula.queries.rule_wording import word_amount, word_credits, word_requisite, word_seasons
from curricula.queries.storyboard_owners import Owner, Success
from curricula.rules import Need, Plan, RuleBook, SubjectRule, check, needs_in, written
from curricula.rules.situation import Situation, met_in
from eduadapt.accounts.models import Learner
from eduadapt.courses.queries.access import Visitor

# No subject's code has a space.
DEGREE = "the degree"
CHOICE = "choice"


class ProgrammeOwner(Owner):
    def __init__(self, storyboard: Storyboard, book: EntryYear) -> None:
        super().__init__(storyboard, str(book), (book.programme.title, book.get_absolute_url()))
        self.programme, self.rules = book.programme, rules_for(book.programme, book.year)

    @cached_property
    def students(self) -> QuerySet[ProgrammeStudent]:
        """Those whom this book governs."""
        year, students = self.rules.entry_year, self.programme.students.all()
        years = list(self.programme.entry_years.values_list("year", flat=True))
        if later := [each for each in years if each > year]:
            students = students.filter(entry_year__lt=min(later))
        return students if year == min(years) else students.filter(entry_year__gte=year)

    def is_author(self, user: Visitor) -> bool:
        return self.programme.advisers.filter(pk=user.pk or -1).exists()

    def walker(self, user: Visitor) -> UUID | None:
        return self.students.filter(learner__user=user.pk or -1).values_list("learner", flat=True).first()

    def learners(self) -> QuerySet[Learner]:
        return Learner.objects.filter(pk__in=self.students.values("learner"))

    def read_things(self) -> Mapping[str, Thing]:
        levels = self.rules.scale.grades
        subjects = {code: Thing(rule.title, SUBJECT, levels=levels) for code, rule in self.rules.subjects.items()}
        return subjects | {DEGREE: Thing(_("All that the degree asks"), ACTIVITY)}

    def facts(self, learner_id: UUID) -> Mapping[str, Fact]:
        """As for plans, a waiver or a pass with no points meets any minimum, and a substitute stands in."""
        record = record_of(self.students.get(learner=learner_id))
        situation, found = Situation(self.rules, record), {}
        for code in self.rules.subjects:
            if taken := next(filter(situation.has_done, (code, record.substitutions.get(code, code))), None):
                points = None if taken in record.waived else situation.passed[taken].points
                found[code] = Fact(done=True, level=self.rules.scale.highest if points is None else points)
        ended = replace(record, entries=[entry for entry in record.entries if entry.outcome != Outcome.PLANNED])
        return found | {DEGREE: Fact(done=check(self.rules, ended, Plan()).is_valid)}

    def successes(self) -> Mapping[str, Success]:
        return {"gpa": Success(_("GPA"), places=2)}

    def success_of(self, key: str) -> Mapping[UUID, float]:
        rows = self.students.filter(learner__walks__version__storyboard=self.storyboard).values_list("learner", "gpa")
        return {learner: gpa for learner, gpa in rows if gpa is not None}

    def read_generated(self) -> Board:
        return generate(self.rules)


def programme_owner(storyboard: Storyboard) -> ProgrammeOwner | None:
    book = EntryYear.objects.filter(storyboard=storyboard).select_related("programme").first()
    return ProgrammeOwner(storyboard, book) if book else None


def generate(rules: RuleBook) -> Board:
    """A student goes back and forth between a choice and an episode for each requirement, until the degree is done."""
    electives = {code: rule for code, rule in rules.subjects.items() if not rule.required}
    grouped = {code for group in rules.groups for code in group.subjects}
    episodes = [_episode(rules, "required", _("Required subjects"), [r for r in rules.subjects.values() if r.required])]
    for group in rules.groups:
        members = [electives[code] for code in group.subjects if code in electives]
        title = f"{group.name}: {word_amount(group, group.amount)}"
        episodes.append(_episode(rules, _id(group.name), title, members))
    episodes.append(
        _episode(rules, "free", _("Other electives"), [electives[c] for c in electives if c not in grouped])
    )
    episodes = [each for each in episodes if each.of_kind(SUBJECT)]

    nodes = [Node(START, START), Node(CHOICE, ACTIVITY, _("Choose what to study next")), Node(END, END)]
    edges = [_edge(START, CHOICE), _edge(CHOICE, END, f"done({quote(DEGREE)})")]
    for each in episodes:
        nodes.append(Node(each.id, EPISODE, each.title, each.id))
        edges += [_edge(CHOICE, each.id), _edge(each.id, CHOICE)]
    return Board((Graph("main", _("The degree"), tuple(nodes), tuple(edges)), *episodes))


def _episode(rules: RuleBook, graph_id: str, title: str, members: Sequence[SubjectRule]) -> Graph:
    """Its ways follow the prerequisites. It can be left from anywhere, since a subject takes a term to pass."""
    inside = {rule.code for rule in members}
    outside = dict.fromkeys(rules.subjects.keys() - inside, 0)
    nodes = [
        Node(_id(rule.code), SUBJECT, rule.title, rule.code, attributes=_attributes(rules, rule)) for rule in members
    ]
    edges = []
    for rule in members:
        sources = [_id(need.subject) for need in needs_in(rule.prerequisites) if need.subject in inside]
        if met_in(rule.prerequisites, outside) == 0:
            sources.append(START)
        condition = written(rule.prerequisites, _condition)
        edges += [_edge(source, _id(rule.code), condition) for source in dict.fromkeys(sources)]
        edges.append(_edge(_id(rule.code), END))
    return Graph(graph_id, title, (Node(START, START), *nodes, Node(END, END)), (*edges, _edge(START, END)))


def _attributes(rules: RuleBook, rule: SubjectRule) -> dict[str, str]:
    found = {
        _("Worth"): word_credits(rule.credits),
        _("Offered only in"): word_seasons(rules, rule.offered),
        _("Corequisites"): word_requisite(rule.corequisites),
        _("Strict corequisites"): word_requisite(rule.together),
    }
    return {name: value for name, value in found.items() if value}


def _condition(need: Need) -> str:
    name = quote(need.subject)
    return f"grade({name}) >= {quote(need.minimum)}" if need.minimum else f"passed({name})"


def _edge(source: str, target: str, rule: str = "") -> Edge:
    return Edge(f"{source}-{target}", source, target, rule=rule)


def _id(name: str) -> str:
    """The same every time, so that an author's refinements stay on their parts."""
    return hashlib.sha256(name.encode()).hexdigest()[:10]
