"""What the rule check finds, in words: what is wrong, where, and how to mend it."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from curricula.rules import Group, Kind, Need, Problem, Requisite, RuleBook, SubjectRule, written
from curricula.rules.book import AND


class Wording(NamedTuple):
    what: str
    mend: str

    def __str__(self) -> str:
        return f"{self.what} {self.mend}"


def numbered_term(term: int) -> str:
    return _("term %(term)d") % {"term": term}


def word_problem(problem: Problem, rules: RuleBook, term_name: Callable[[int], str] = numbered_term) -> Wording:
    """For problems, notes and the reasons of `CannotFillError` alike. The text is plain, and not yet escaped."""
    rule = rules.subjects.get(problem.subject)
    values = {
        "subject": rules.title(problem.subject),
        "term": term_name(problem.term) if problem.term else "",
        "better": term_name(problem.better_term) if problem.better_term else "",
        "lacking": word_requisite(problem.lacking),
        "seasons": word_seasons(rules, rule.offered) if rule else "",
        "minimum": rule.minimum if rule else "",
        "credits": word_credits(problem.amount),
        "most": f"{rules.most_credits:g}",
        "fewest": f"{rules.fewest_credits:g}",
        "terms": rules.terms,
        "group": problem.group.name if problem.group else "",
        "short": word_amount(problem.group, problem.amount) if problem.group else "",
    }
    what, mend = _texts()[problem.kind]
    if problem.better_term:
        mend = _("Move it to %(better)s.") if problem.lacking is None else mend + " " + _("Or move it to %(better)s.")
    return Wording(what % values, mend % values)


def word_requisite(requisite: Requisite | None) -> str:
    def name(need: Need) -> str:
        return _("%(subject)s with at least %(minimum)s") % vars(need) if need.minimum else need.subject

    return written(requisite, name, lambda word: _("and") if word == AND else _("or"))


def subject_row(rules: RuleBook, rule: SubjectRule) -> dict[str, object]:
    """For `curricula/programmes/_subjects.html`."""
    needs = [word_requisite(each) for each in (rule.prerequisites, rule.corequisites, rule.together)]
    return {
        "rule": rule,
        "credits": word_credits(rule.credits),
        "offered": word_seasons(rules, rule.offered),
        "needs": needs,
    }


def word_seasons(rules: RuleBook, offered: frozenset[int]) -> str:
    return ", ".join(name for season, name in enumerate(rules.calendar.seasons) if season in offered)


def word_credits(credits: float) -> str:
    return ngettext("%(count)g credit", "%(count)g credits", 1 if credits == 1 else 2) % {"count": credits}


def word_amount(group: Group, amount: float) -> str:
    if group.in_credits:
        return word_credits(amount)
    return ngettext("%(count)g subject", "%(count)g subjects", round(amount)) % {"count": amount}


def _texts() -> dict[Kind, tuple[str, str]]:
    return {
        Kind.UNKNOWN: (
            _("%(subject)s, in %(term)s, is not a subject under your rules."),
            _("Take it out of the plan."),
        ),
        Kind.PAST: (_("%(subject)s is planned for %(term)s, which has passed."), _("Move it to a term to come.")),
        Kind.NOT_OFFERED: (
            _("%(subject)s is not offered in %(term)s, only in %(seasons)s."),
            _("Move it to a term in which it is offered."),
        ),
        Kind.PREREQUISITE: (
            _("%(subject)s, in %(term)s, needs %(lacking)s first."),
            _("Plan what it needs for an earlier term."),
        ),
        Kind.COREQUISITE: (
            _("%(subject)s, in %(term)s, needs %(lacking)s by then."),
            _("Plan what it needs for the same term or an earlier one."),
        ),
        Kind.TOGETHER: (
            _("%(subject)s, in %(term)s, must be taken together with %(lacking)s."),
            _("Plan them for the same term."),
        ),
        Kind.OVERLOAD: (
            _("The plan has %(credits)s in %(term)s, and the limit is %(most)s."),
            _("Move a subject to another term."),
        ),
        Kind.MISSING: (_("%(subject)s is required."), _("Add it to a term.")),
        Kind.LOW_GRADE: (_("%(subject)s counts only with at least %(minimum)s."), _("Plan to take it again.")),
        Kind.GROUP_SHORT: (
            _("“%(group)s” is %(short)s short."),
            _("Add from that group. A subject counts for one group only."),
        ),
        Kind.CREDITS_SHORT: (_("The plan is %(credits)s short of the degree."), _("Add more subjects.")),
        Kind.IMPOSSIBLE: (
            _("No term was found for %(subject)s that meets its requisites, its terms offered and the credit limit."),
            _("Unpin the subjects that go with it, or ask an adviser."),
        ),
        Kind.REPEAT: (
            _("%(subject)s, in %(term)s, is already passed, waived or in progress, so it adds no credits."),
            _("Keep it only if you mean to take it again."),
        ),
        Kind.LIGHT: (
            _("The plan has only %(credits)s in %(term)s, and a full load is at least %(fewest)s."),
            _("Add a subject, unless you mean to study part time."),
        ),
        Kind.LATE: (
            _("The plan ends in %(term)s, later than the usual %(terms)d terms."),
            _("Move subjects earlier if you want to finish sooner."),
        ),
    }
