"""Who may use each route of accounts and courses."""

from django.urls import reverse

from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.services import codes, links
from eduadapt.courses.models import Course, Enrolment, JoinCode, Topic
from eduadapt.courses.rosters.reading import Listed, Roster
from eduadapt.courses.services.staging import stage_file
from tests.cast import enrol, make_teacher
from tests.routes import Route

SIGNED_IN = {"student", "classmate", "teacher", "outsider", "administrator"}
EVERYONE = SIGNED_IN | {"anonymous"}
TEACHER = {"teacher"}
ADMINISTRATOR = {"administrator"}


def routes(world):
    course, activity = world.course, world.activity
    topic = Topic.objects.create(course=course, name="Number lines")
    join_code = JoinCode.objects.create(course=course)
    colleague = make_teacher("colleague")
    course.teachers.add(colleague)
    place = Enrolment.objects.get(course=course, learner__user=world.student)
    newcomer = enrol(course, "newcomer", world.group)
    new_place = newcomer.learner.enrolments.get()
    codes.issue_codes(world.teacher, [newcomer])
    invitation = Enrolment.objects.create(
        course=Course.objects.create(title="Chess club"),
        learner=Learner.objects.get(user=world.student),
        status=Enrolment.Status.INVITED,
        listed_name="Student",
    )
    roster = Roster("list.csv", [Listed(2, "Pupil One", number="1"), Listed(3, "Pupil Two", group="8B")], [])
    staged = stage_file(world.teacher, course, name=roster.filename, content=roster.as_bytes())
    locked_out = User.objects.create(username="locked.out")
    slip = codes.text_of(newcomer.sign_in_codes.get())

    # Each is (the route's arguments, who is let in, and the method if it is not GET).
    table = {
        "home": ([], SIGNED_IN),
        "account_login": ([], EVERYONE),
        "account_logout": ([], EVERYONE),
        "account_inactive": ([], EVERYONE),
        # Shut by default, once there is an administrator, and outside the demo.
        "account_signup": ([], set()),
        "accounts:first_administrator": (["token"], set()),
        "accounts:demo_sign_in": ([links.demo_sign_in_path(world.teacher).split("/")[2]], set()),
        "accounts:admin_sign_in": ([], ADMINISTRATOR),
        "accounts:account": ([], SIGNED_IN),
        "accounts:password": ([], SIGNED_IN),
        "accounts:people": ([], ADMINISTRATOR),
        "accounts:person": ([world.teacher.pk], ADMINISTRATOR),
        "accounts:reset": ([locked_out.pk], ADMINISTRATOR, "post"),
        "accounts:registration": ([], ADMINISTRATOR, "post"),
        "courses:code": ([], EVERYONE),
        "courses:join": ([join_code.code], EVERYONE),
        "courses:welcome": ([slip], EVERYONE),
        "courses:invitation": ([invitation.pk], {"student"}, "post"),
        "courses:create": ([], {"teacher", "outsider"}),
        "courses:course": ([course.pk], {"teacher", "student", "classmate"}),
        "courses:settings": ([course.pk], TEACHER),
        "courses:add_teacher": ([course.pk], TEACHER, "post"),
        "courses:remove_teacher": ([course.pk, colleague.pk], TEACHER, "post"),
        "courses:topics": ([course.pk], TEACHER),
        "courses:topic": ([course.pk, topic.pk], TEACHER),
        "courses:groups": ([course.pk], TEACHER),
        "courses:group": ([course.pk, world.group.pk], TEACHER),
        "courses:students": ([course.pk], TEACHER),
        "courses:roster": ([course.pk], TEACHER),
        "courses:roster_preview": ([course.pk, staged.pk], TEACHER),
        "courses:slips": ([course.pk], TEACHER),
        "courses:join_codes": ([course.pk], TEACHER),
        "courses:join_code": ([course.pk, join_code.pk], TEACHER),
        "courses:student": ([place.pk], TEACHER),
        "courses:rename": ([new_place.pk], TEACHER, "post"),
        "courses:reset": ([Enrolment.objects.get(learner__user=enrol(course, "forgetful")).pk], TEACHER, "post"),
        "courses:merge": ([place.pk], TEACHER),
        "courses:merge_pair": ([place.pk, new_place.pk], TEACHER),
        "courses:excuse": ([new_place.pk, activity.pk], TEACHER, "post"),
        "courses:assign": ([activity.pk], TEACHER),
        "courses:unassign": ([course.activities.create(kind="reading", title="Reading", link="/").pk], TEACHER, "post"),
    }
    return {name: Route(reverse(name, args=arguments), *rest) for name, (arguments, *rest) in table.items()}
