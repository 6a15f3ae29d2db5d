"""Estimates in words."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from curricula.estimates import (
    FEWEST_STUDENTS,
    SMALLEST_GROUP,
    Branch,
    Gain,
    Grading,
    Method,
    PathsEstimate,
    PersonalEstimate,
    Reason,
)
from curricula.rules import Change, RuleBook
from eduadapt.drawing import TreeNode

STEP = 5
OWN_PATH_TONE = 2


@dataclass(frozen=True)
class Figures:
    """Students get rough figures of the tree, so that its means before and after an import cannot be solved for one."""

    grading: Grading
    is_rough: bool = False

    def points(self, value: float) -> str:
        digits = (2 if self.grading.highest - self.grading.lowest <= 20 else 1) - self.is_rough
        return number_format(f"{value:z.{digits}f}", digits)

    def students(self, count: int) -> str:
        if self.is_rough:
            return _("at least %(count)s former students") % {"count": count // STEP * STEP}
        return ngettext("%(count)s former student", "%(count)s former students", count) % {"count": count}

    def gain(self, gain: Gain) -> str:
        change, low, high = (f"+{self.points(each)}" for each in (gain.change, gain.low, gain.high))
        return _("Expected GPA %(change)s, likely %(low)s to %(high)s") % {"change": change, "low": low, "high": high}


def in_a_hundred(chance: float) -> int:
    """As roughly as it is known, and never a certainty."""
    return min(max(round(100 * chance / STEP) * STEP, STEP), 100 - STEP)


def word_lack(reason: Reason, method: Method) -> str:
    if reason == Reason.NOTHING_GRADED:
        return _("Add a graded subject to the plan.")
    if reason == Reason.NO_PROFILES:
        words = _("It takes %(few)s students with grades who have filled in the questionnaire on strengths.")
    elif method == Method.PERSONAL:
        words = _("It takes the grades of %(enough)s students, which an adviser imports.")
    elif method == Method.PATHS:
        words = _("It takes the transcripts of %(few)s former students, which an adviser imports.")
    else:
        words = _("It takes %(few)s former students with a similar profile who began alike.")
    return words % {"few": SMALLEST_GROUP, "enough": FEWEST_STUDENTS}


def word_personal_evidence(found: PersonalEstimate) -> str:
    own = ngettext(
        "the %(count)s grade on this transcript", "the %(count)s grades on this transcript", found.own_grades
    )
    words = _("From the grades of %(students)s students, and %(own)s.") % {
        "students": found.students,
        "own": own % {"count": found.own_grades} if found.own_grades else _("none on this transcript yet"),
    }
    if unfamiliar := round(100 * (1 - found.familiar)):
        rare = _("%(share)s%% of the credits to come are in subjects that too few have taken, judged by their field.")
        return f"{words} {rare % {'share': unfamiliar}}"
    return words


def word_paths_evidence(found: PathsEstimate, figures: Figures) -> str:
    if found.shared_terms:
        words = ngettext(
            "The mean of %(students)s who took what this plan does in the first of its %(terms)s terms.",
            "The mean of %(students)s who took what this plan does in the first %(shared)s of its %(terms)s terms.",
            found.shared_terms,
        )
    else:
        words = _("Too few began as this plan does, so this is only the mean of %(students)s, whatever they took.")
    return words % {"students": figures.students(found.students), "shared": found.shared_terms, "terms": found.terms}


def word_change(change: Change, rules: RuleBook, term_name: Callable[[int], str]) -> list[str]:
    moves, swaps = [], defaultdict[int, tuple[list[str], list[str]]](lambda: ([], []))
    for code in {**change.removed, **change.added}:
        if code in change.removed and code in change.added:
            parts = {"subject": rules.title(code), "term": term_name(change.added[code])}
            moves.append(_("Move %(subject)s to %(term)s.") % parts)
        elif code in change.added:
            swaps[change.added[code]][0].append(rules.title(code))
        else:
            swaps[change.removed[code]][1].append(rules.title(code))
    return [_word_swap(new, old, term_name(term)) for term, (new, old) in sorted(swaps.items())] + moves


def _word_swap(new: list[str], old: list[str], term: str) -> str:
    if new and old:
        words = _("Take %(new)s instead of %(old)s in %(term)s.")
    else:
        words = _("Take %(new)s in %(term)s.") if new else _("Drop %(old)s from %(term)s.")
    return words % {"new": ", ".join(new), "old": ", ".join(old), "term": term}


def word_tree(branch: Branch, figures: Figures, depth: int = 0) -> TreeNode:
    parts = {"gpa": figures.points(branch.gpa), "students": figures.students(branch.students)}
    term = _("Term %(number)s, this plan") if branch.on_plan else _("Term %(number)s")
    return TreeNode(
        ", ".join(branch.subjects) if depth else _("Everybody"),
        _("GPA %(gpa)s, %(students)s") % parts,
        term % {"number": depth} if depth else "",
        tone=OWN_PATH_TONE if branch.on_plan else None,
        children=[word_tree(child, figures, depth + 1) for child in branch.children],
    )
