"""What a teacher's digest has to tell, and has told."""

from django.core import signing
from django.db.models import F, QuerySet

from eduadapt.accounts.models import User
from eduadapt.courses.models import Enrolment
from eduadapt.portraits.models import Digest, Forecast, KnownRisk


def students_in(teacher: User, *bands: str) -> QuerySet[Enrolment]:
    return _students(teacher).filter(
        learner__risks__model__forecast__course=F("course"),
        course__in=Forecast.objects.values("course"),
        learner__risks__band__in=bands,
    )


def told_of(teacher: User) -> QuerySet[KnownRisk]:
    told = KnownRisk.objects.filter(digest__user=teacher, enrolment__in=_students(teacher)).exclude(told_on=None)
    return told.select_related("enrolment__learner", "enrolment__course").order_by(
        "-told_on", "enrolment__course__title", "enrolment__learner__name", "pk"
    )


def stop_token(digest: Digest) -> str:
    return signing.Signer(salt="stop digest").sign(digest.pk.hex)


def digest_to_stop(token: str) -> Digest | None:
    try:
        return Digest.objects.filter(pk=signing.Signer(salt="stop digest").unsign(token)).first()
    except signing.BadSignature:
        return None


def _students(teacher: User) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(course__in=teacher.courses_taught.all(), status=Enrolment.Status.ACTIVE)
