"""A series' published rule, and the classes that it can go to."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from eduadapt.courses.models import Course, Group
from eduadapt.courses.queries.access import Visitor
from sequences.experiments import Rule
from sequences.models import PublishedRule, Study
from sequences.queries.participants import progress_in


@dataclass(frozen=True)
class TeachingGroups:
    """One class, sorted by handout."""

    group: Group | None
    names: dict[str, list[str]]  # by the handout's code
    waiting: list[str]

    @property
    def key(self) -> str:
        return str(self.group.pk) if self.group else "none"


def published_rule(study: Study) -> PublishedRule | None:
    return PublishedRule.objects.filter(series=study.series).first()


def rule_in(study: Study, published: PublishedRule) -> Rule | None:
    """A copy may have other orders than the study that the rule came from. None if they have none in common."""
    rule = Rule.from_json(published.rule)
    shared = {handout.code for handout in study.handouts.all()} & set(rule.handouts)
    return rule.limited_to(shared) if shared else None


def later_groups(study: Study) -> QuerySet[Group]:
    """The groups of its course that a study which is under way has not been assigned to."""
    assignments = study.activity.assignments
    if not assignments.exists() or assignments.filter(group=None, learner=None).exists():
        return Group.objects.none()
    return study.activity.course.groups.exclude(assignments__activity=study.pk)


def later_courses(user: Visitor, study: Study) -> QuerySet[Course]:
    courses = Course.objects.filter(teachers=user.pk or -1)
    return courses.exclude(activities__study__series=study.series).order_by("title")


def copies_for_teacher(user: Visitor, study: Study) -> QuerySet[Study]:
    copies = Study.objects.filter(series=study.series, activity__course__teachers=user.pk or -1).exclude(pk=study.pk)
    return copies.select_related("activity__course").order_by("activity__created_at")


def teaching_groups(study: Study) -> list[TeachingGroups]:
    """Of this course alone, and without students who have left."""
    classes: dict[Group | None, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    codes = {}
    for each in progress_in(study):
        if each.assignment:
            number = each.allocation.handout.number if each.allocation else 0
            classes[each.group][number].append(each.name)
            if each.allocation:
                codes[number] = each.allocation.handout.code
    return [
        TeachingGroups(group, {codes[number]: names[number] for number in sorted(names) if number}, names[0])
        for group, names in sorted(classes.items(), key=lambda pair: (pair[0] is None, str(pair[0])))
    ]
