"""Keep rules and notes with their course and their student."""

from uuid import UUID

from eduadapt.courses.copies import Copying, duplicate
from eduadapt.courses.models import Enrolment
from eduadapt.portraits.models import AttentionRules, Note


def copy_rules(copying: Copying) -> None:
    for rules in AttentionRules.objects.filter(course=copying.source):
        duplicate(rules, course=copying.target).save()


def move_notes(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    kept = Enrolment.objects.get(course=course_id, learner=kept_id)
    Note.objects.filter(enrolment__course=course_id, enrolment__learner=duplicate_id).update(enrolment=kept)
