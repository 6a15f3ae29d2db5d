"""Who needs attention, by a course's rules."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from eduadapt import registry
from eduadapt.courses.models import Course, Enrolment, Group
from eduadapt.portraits.models import AttentionRules, Note, Signs

RULES = ("missed", "lowest", "fall", "idle")
NOBODY = Q(pk__in=[])


def rules_of(course: Course) -> AttentionRules:
    return AttentionRules.objects.filter(course=course).first() or AttentionRules(course=course)


def needing_attention(rules: AttentionRules) -> QuerySet[Enrolment]:
    """Those who meet the most rules come first."""
    met = sum((Case(When(each, then=1), default=0) for each in _conditions(rules)), Value(0))
    listed = Enrolment.objects.filter(_listed_by(rules)).select_related("learner", "group", "signs")
    return listed.alias(met=met).order_by("-met", Lower("learner__name"), "pk")


def attention_notices(courses: Sequence[Course]) -> Iterator[registry.Notice]:
    running = [course for course in courses if not course.has_ended]
    edited = AttentionRules.objects.in_bulk([course.pk for course in running])
    listed = (_listed_by(edited.get(course.pk) or AttentionRules(course=course)) for course in running)
    for pk, count in Enrolment.objects.filter(reduce(or_, listed, NOBODY)).values_list("course").annotate(Count("pk")):
        words = ngettext("%(count)d student needs attention", "%(count)d students need attention", count)
        yield registry.Notice(
            pk, words % {"count": count}, reverse("portraits:attention", args=[pk], fragment="attention")
        )


def _thresholds(rules: AttentionRules) -> dict[str, int]:
    return {rule: getattr(rules, rule) for rule in RULES if getattr(rules, f"{rule}_is_on")}


def _conditions(rules: AttentionRules) -> list[Q]:
    return [Q((f"signs__{rule}__gte", least)) for rule, least in _thresholds(rules).items()]


def _listed_by(rules: AttentionRules) -> Q:
    return Q(reduce(or_, _conditions(rules), NOBODY), course=rules.course_id, status=Enrolment.Status.ACTIVE)


def reasons_for(signs: Signs, rules: AttentionRules) -> list[str]:
    return [_reason(rule, signs) for rule, least in _thresholds(rules).items() if getattr(signs, rule) >= least]


def _reason(rule: str, signs: Signs) -> str:
    figures = signs.figures | {"count": getattr(signs, rule)}
    is_estimated = False
    if rule == "missed":
        words = ngettext(
            "Missed their only homework so far.",
            "Missed %(count)d of their last %(homeworks)d homeworks.",
            figures["homeworks"],
        )
    elif rule == "lowest":
        words = ngettext(
            "In the lowest band in their only quiz so far.",
            "In the lowest band in %(count)d of their last %(bands)d quizzes.",
            figures["bands"],
        )
        is_estimated = figures["is_band_estimated"]
    elif rule == "fall":
        figures["earlier"], figures["latest"] = figures["scores"]
        words = _("Scores fell from %(earlier)d%% to %(latest)d%% in their last two quizzes.")
        is_estimated = figures["are_scores_estimated"]
    else:
        days = figures["days_since_work"]
        if days is None:
            words = _("No work at all yet.")
        else:
            words = ngettext("No work for %(days_since_work)d day.", "No work for %(days_since_work)d days.", days)
        words += " " + ngettext(
            "Most classmates did %(passed_by)d piece meanwhile.",
            "Most classmates did %(passed_by)d pieces meanwhile.",
            figures["passed_by"],
        )
    return f"{words % figures} {_('This rests partly on estimates.')}" if is_estimated else words % figures


def attention_rows(listed: QuerySet[Enrolment], rules: AttentionRules) -> Iterator[list[object]]:
    yield [_("Student"), _("Group"), _("Reasons, by rule"), _("Latest note"), _("Noted on")]
    for each in listed:
        notes = list(each.notes.all())
        noted = [notes[-1].text, notes[-1].written_at] if notes else [None, None]
        yield [each.name, each.group, " ".join(reasons_for(each.signs, rules)), *noted]


def note_rows(course: Course, group: Group | None) -> Iterator[list[object]]:
    yield [_("Student"), _("Noted on"), _("Teacher"), _("Note")]
    notes = Note.objects.filter(Q(enrolment__group=group) if group else Q(), enrolment__course=course)
    yield from map(list, notes.values_list("enrolment__learner__name", "written_at", "author__name", "text"))
