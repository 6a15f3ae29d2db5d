"""Whose password a teacher may reset. Whoever holds a sign-in code can become that student, and see all they see."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists, OuterRef, Q, QuerySet

from eduadapt import registry
from eduadapt.accounts.models import ExternalId, SignInCode, User
from eduadapt.accounts.services.codes import find_code, unused_codes
from eduadapt.courses.models import Activity, Course, Enrolment, Result


def resettable_by(teacher: User) -> QuerySet[User]:
    """Local student accounts whose data lies wholly in this teacher's courses.

    An invitation counts neither way: any teacher can send one, and it holds nothing of the student's.
    """
    courses = list(teacher.courses_taught.all())
    places = Enrolment.objects.filter(learner__user=OuterRef("pk")).exclude(status=Enrolment.Status.INVITED)
    results = Result.objects.filter(learner__user=OuterRef("pk"))
    from_other_systems = ExternalId.objects.filter(learner__user=OuterRef("pk")).exclude(source__startswith="roster:")
    return User.objects.filter(
        Exists(places),
        ~Exists(places.exclude(course__in=courses)),
        ~Exists(
            results.exclude(
                activity__in=Activity.objects.filter(Q(course__in=courses) | Q(course__taken_from__in=courses))
            )
        ),
        ~Exists(from_other_systems),
        ~Exists(Course.with_deleted.filter(former_teachers=OuterRef("pk"))),
        *(~Exists(guarded().filter(pk=OuterRef("pk"))) for guarded in registry.guarded_accounts),
        courses_taught=None,
        socialaccount=None,
        is_active=True,
        is_teacher=False,
        is_staff=False,
        is_superuser=False,
    )


def may_reset(teacher: User, user_id: int | None) -> bool:
    return user_id is not None and resettable_by(teacher).filter(pk=user_id).exists()


def usable_code(text: str) -> SignInCode | None:
    """The rule is applied again on use: the student may have joined another course, or the teacher left this one."""
    code = find_code(text)
    return code if code and (code.issued_by.is_superuser or may_reset(code.issued_by, code.user_id)) else None


def codes_to_print(teacher: User, course: Course) -> QuerySet[SignInCode]:
    # Asked code by code, so that looking up one student's code does not apply the rule to the whole course.
    is_theirs = Exists(_students(teacher, course).filter(pk=OuterRef("user")))
    return unused_codes().filter(is_theirs, issued_by=teacher).select_related("user")


def never_signed_in(teacher: User, course: Course) -> QuerySet[User]:
    return _students(teacher, course).filter(last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX)


def waiting_for_a_slip(teacher: User, course: Course) -> QuerySet[User]:
    held = unused_codes().filter(issued_by=teacher, user=OuterRef("pk"))
    # SQLite asks in this order, and so applies the costly rule only to those without a slip.
    return User.objects.exclude(Exists(held)) & never_signed_in(teacher, course)


def _students(teacher: User, course: Course) -> QuerySet[User]:
    return resettable_by(teacher).filter(
        learner__enrolments__course=course, learner__enrolments__status=Enrolment.Status.ACTIVE
    )
