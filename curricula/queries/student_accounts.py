"""Which account may be a student's, and the codes with which students claim their records."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from curricula.estimates import Status
from curricula.models import ClaimCode, Programme, ProgrammeStudent
from curricula.transcripts import number_key
from eduadapt.accounts.models import ExternalId, User
from eduadapt.accounts.typed_codes import derived_code
from eduadapt.bulk_reading import read_values
from eduadapt.courses.models import Course, Enrolment
from eduadapt.courses.names import person_key

CODE_LENGTH = 10


@dataclass(frozen=True)
class Match:
    student: ProgrammeStudent
    account: User
    course: Course  # whose class list gives the account this number

    @property
    def names_agree(self) -> bool:
        one, other = (set(person_key(name).split()) for name in (self.student.name, self.account.name))
        return bool(one) and one == other

    @property
    def key(self) -> str:
        return f"{self.student.pk}:{self.account.pk}"


def without_accounts(programme: Programme) -> QuerySet[ProgrammeStudent]:
    # A join on "no user" would walk every former student on the site.
    with_accounts = User.objects.filter(learner__isnull=False).values("learner")
    students = programme.students.filter(status=Status.STUDYING).exclude(learner__in=with_accounts)
    return students.order_by("name", "number")


def matches_for(programme: Programme, most: int) -> list[Match]:
    """Accounts that a class list gives a student's number. Any teacher can type one, so these are only suggestions.

    An account that nobody has signed in to is left out: its teacher's slip would stop working once it was joined.
    """
    waiting = dict(without_accounts(programme).values_list("number_key", "pk"))
    listed = ExternalId.objects.filter(
        ~Q(learner__programme_places__programme=programme),
        source__startswith="roster:",
        learner__user__last_login__isnull=False,
        learner__user__is_active=True,
        learner__user__is_teacher=False,
        learner__user__is_superuser=False,
        learner__enrolments__status=Enrolment.Status.ACTIVE,
    )
    found = defaultdict[UUID, dict[int, UUID]](dict)
    told = ("value", "source", "learner__user", "learner__enrolments__course")
    for number, source, user_id, course_id in read_values(listed.order_by("value"), *told):
        if (student_id := waiting.get(number_key(number))) and source == Course(pk=course_id).roster_source:
            found[student_id][user_id] = course_id
    students = without_accounts(programme).filter(pk__in=list(found)[:most])
    pairs = [(student, *pair) for student in students for pair in found[student.pk].items()]
    accounts = User.objects.in_bulk({user_id for _, user_id, _ in pairs})
    courses = Course.objects.prefetch_related("teachers").in_bulk({course_id for *_, course_id in pairs})
    return [Match(student, accounts[user_id], courses[course_id]) for student, user_id, course_id in pairs]


def usable_codes() -> QuerySet[ClaimCode]:
    """A code lapses with its issuer's place as an adviser."""
    return ClaimCode.objects.filter(
        expires_at__gt=timezone.now(), issued_by__is_active=True, student__programme__advisers=F("issued_by")
    ).select_related("student__programme")


def find_claim_code(text: str) -> ClaimCode | None:
    return usable_codes().filter(digest=code_digest(text)).first()


def code_text(code: ClaimCode) -> str:
    return derived_code("claim code", code.seed, CODE_LENGTH)


def code_digest(text: str) -> str:
    return salted_hmac("claim code digest", text, algorithm="sha256").hexdigest()
