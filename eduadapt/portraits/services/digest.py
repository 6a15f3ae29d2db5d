from datetime import date, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from eduadapt.accounts.models import User
from eduadapt.courses.models import Enrolment
from eduadapt.portraits.models import Digest, KnownRisk, Risk
from eduadapt.portraits.queries.digest import students_in

SEND = "portraits.send_digests"


@transaction.atomic
def subscribe(teacher: User) -> None:
    digest, is_new = Digest.objects.get_or_create(user=teacher, defaults={"due_on": _next_monday()})
    if is_new:
        _note_news(digest, told_on=None)


def unsubscribe(teacher: User) -> None:
    Digest.objects.filter(user=teacher).delete()


@transaction.atomic
def take_news(digest: Digest) -> list[Enrolment]:
    """The students to tell of, who count as told from now. Of two callers in one week, the second gets none."""
    if not Digest.objects.filter(pk=digest.pk, due_on=digest.due_on).update(due_on=_next_monday()):
        return []
    # A student with no prediction just now has not recovered.
    recovered = students_in(digest.user, Risk.Band.BORDERLINE, Risk.Band.ON_TRACK)
    digest.known.filter(enrolment__in=recovered).delete()
    return _note_news(digest, told_on=timezone.localdate())


@transaction.atomic
def put_back(digest: Digest, news: list[Enrolment]) -> None:
    """For a mail that surely did not go."""
    digest.known.filter(enrolment__in=news).delete()
    Digest.objects.filter(pk=digest.pk).update(due_on=digest.due_on)


def merge_known_risks(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    known = KnownRisk.objects.filter(enrolment__course=course_id)
    knows_kept = known.filter(enrolment__learner=kept_id).values("digest")
    kept = Enrolment.objects.filter(course=course_id, learner=kept_id).values("pk")
    known.filter(enrolment__learner=duplicate_id).exclude(digest__in=knows_kept).update(enrolment=kept)


def _note_news(digest: Digest, told_on: date | None) -> list[Enrolment]:
    at_risk = students_in(digest.user, Risk.Band.AT_RISK).select_related("course")
    news = list(at_risk.exclude(pk__in=digest.known.values("enrolment")))
    KnownRisk.objects.bulk_create(KnownRisk(digest=digest, enrolment=each, told_on=told_on) for each in news)
    return news


def _next_monday() -> date:
    today = timezone.localdate()
    return today + timedelta(days=7 - today.weekday())
