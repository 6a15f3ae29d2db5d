import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from eduadapt.accounts.models import ExternalId, Learner, SignInCode, User
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.students import students_of
from eduadapt.courses.services import rosters, students
from tests.cast import enrol, make_teacher

FULL = "Name,Student number,Group\nAna Novak,001,8a\nBo Li,002,8B\n"


@pytest.fixture
def preview(teaching, course):
    def upload(text):
        file = SimpleUploadedFile("list.csv", text.encode())
        return teaching.post(reverse("courses:roster", args=[course.pk]), {"file": file}, follow=True)

    return upload


@pytest.fixture
def take(teaching, preview):
    return lambda text, **choices: teaching.post(preview(text).request["PATH_INFO"], choices, follow=True)


def listed(course):
    return [(each.name, each.number, each.group and each.group.name, each.status) for each in students_of(course)]


def test_the_preview_writes_nothing_and_confirming_gives_accounts_groups_and_slips(preview, take, course, group):
    page = preview(FULL)
    assert (page.context["counts"], page.context["new_groups"]) == ([("New account", 2)], ["8B"])
    assert not Enrolment.objects.exists()
    slips = take(FULL).context["slips"]
    assert listed(course) == [("Ana Novak", "001", "8A", "active"), ("Bo Li", "002", "8B", "active")]
    assert [(slip.user.username, slip.group) for slip in slips] == [("ana.novak", "8A"), ("bo.li", "8B")]
    assert not slips[0].user.has_usable_password()


@pytest.mark.parametrize(
    "text",
    [
        FULL,
        "Ana Novak\nBo Li\n",
        "Name,Group\nAna Novak,8A\nAna Novak,8B\n",
        "Name,Email\nAna Novak,a@example.org\nAna Novak,b@example.org\n",
        "Name,Username\nAna Novak,ana1\nAna Novak,ana2\n",
        "Name,ID\nAna Novak,1\nAna Novak,2\n",
    ],
)
def test_the_same_list_twice_duplicates_nothing_even_after_students_rename_themselves(take, text):
    codes = {slip.code for slip in take(text).context["slips"]}
    for model in (User, Learner):
        model.objects.update(name="Batman")
    assert {slip.code for slip in take(text).context["slips"]} == codes
    assert (len(codes), Enrolment.objects.count(), User.objects.count()) == (2, 2, 3)


def test_a_later_list_moves_students_and_forgives_lost_zeros_and_name_order(take, course):
    take(FULL)
    take('Name,ID,Class\n"Novak, Ana",1,8B\n')
    assert listed(course) == [("Ana Novak", "001", "8B", "active"), ("Bo Li", "002", "8B", "active")]


def test_a_student_who_joined_by_code_gets_their_number_and_no_second_account(take, course, student):
    take("Name,ID\nstudent,77\n")
    assert listed(course) == [("Student", "77", "8A", "active")]


def test_a_number_that_is_someone_elses_stops_the_whole_list(take, course):
    take(FULL)
    page = take("Name,ID\nCy Ash,3\nDi Fox,1\n").text
    assert "row 3: In this course the number “1” belongs to “Ana Novak”" in page
    assert Enrolment.objects.count() == 2


def test_a_failure_halfway_leaves_nothing(take, course, monkeypatch):
    monkeypatch.setattr(rosters, "issue_codes", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        take(FULL)
    assert (User.objects.count(), course.groups.count(), ExternalId.objects.count()) == (1, 0, 0)


@pytest.mark.parametrize(("answer", "groups"), [("", ["8A"]), ("same", ["8B"]), ("new", ["8A", "8B"])])
def test_the_teacher_is_asked_about_a_namesake_in_another_group(take, course, student, answer, groups):
    page = take("Name\nStudent\n", group=course.groups.create(name="8B").pk, namesakes=answer)
    assert ("Are they the same students?" in page.text) == (not answer)
    assert sorted(course.enrolments.values_list("group__name", flat=True)) == groups


def test_a_withdrawn_student_stays_withdrawn(take, course):
    take(FULL)
    Enrolment.objects.update(status="withdrawn")
    take(FULL)
    assert [each.status for each in course.enrolments.all()] == ["withdrawn", "withdrawn"]


@pytest.mark.parametrize(("answer", "left"), [("accept", ["active"]), ("decline", [])])
def test_an_existing_account_is_only_invited(take, teaching, client_of, course, outsider, answer, left):
    invited = enrol(outsider.courses_taught.get(), "secretive")
    for _ in range(2):
        page = take("Name,Username,ID\nA Guess,SECRETIVE,5\n")
    assert "A Guess" in page.text
    assert "secretive" not in page.text.lower()
    assert not SignInCode.objects.exists()
    client = client_of(invited)
    assert client.get(course.get_absolute_url()).status_code == 404
    assert "You are invited to Algebra" in client.get("/").text
    client.post(reverse("courses:invitation", args=[course.enrolments.get().pk]), {answer: ""})
    assert [each.status for each in course.enrolments.all()] == left
    assert ExternalId.objects.count() == len(left)


def test_an_address_finds_an_account_only_with_its_name(take, course):
    User.objects.create(username="ana", name="Ana Novak", email="Home@example.org")
    take("Name,Email\nAna Novak,home@example.org\nBo Novak,home@example.org\n")
    assert [status for *_, status in listed(course)] == ["invited", "active"]


def test_a_list_does_not_bring_back_a_merged_duplicate(take, teacher, course, student):
    text = "Name,ID,Username\nAna Novak,1,anovak\n"
    take(text)
    students.merge(
        teacher, duplicate=course.enrolments.get(listed_name="Ana Novak"), keep=student.learner.enrolments.get()
    )
    take(text)
    assert listed(course) == [("Student", "1", "8A", "active")]
    assert not User.objects.filter(username="anovak").exists()


@pytest.mark.parametrize(
    "names",
    [
        "Novak, Ana\r\n\r\nBo Li",
        "Name\tID\nNovak, Ana\t1\nBo Li\t2",
        "Student name\nNovak, Ana\nBo Li",
        "Name;ID\nNovak, Ana;1\nBo Li;2",
        "1. Novak, Ana\n2. Bo Li",
    ],
)
def test_names_can_be_typed_or_pasted(teaching, course, names):
    teaching.post(teaching.post(reverse("courses:roster", args=[course.pk]), {"names": names}).url)
    assert {each.learner.user.username for each in course.enrolments.all()} == {"ana.novak", "bo.li"}


def test_a_co_teacher_prints_slips_of_their_own(take, client_of, course):
    first = {slip.code for slip in take(FULL).context["slips"]}
    colleague = make_teacher("colleague")
    course.teachers.add(colleague)
    client, path = client_of(colleague), reverse("courses:slips", args=[course.pk])
    assert "2 students have never signed in" in client.get(path).text
    assert len({slip.code for slip in client.post(path, follow=True).context["slips"]} - first) == 2
    assert len(client.get(path, {"group": "8B"}).context["slips"]) == 1


def test_names_stay_text_on_the_slips(take):
    page = take("Name\n<script>x</script> Novak\n").text
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
