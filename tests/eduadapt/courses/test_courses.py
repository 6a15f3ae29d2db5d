import pytest
from django.urls import reverse

from eduadapt import registry
from eduadapt.accounts.models import AuditEntry
from eduadapt.courses.demo import build_demo
from eduadapt.courses.models import Course, Enrolment
from eduadapt.courses.queries.students import student_numbers
from eduadapt.courses.queries.work import work_of
from eduadapt.courses.services.topics import topics_named


def test_a_new_course_has_its_groups_and_shows_first_steps(teaching, teacher):
    fields = {"title": "Biology", "groups": "8A, 8b; 8a,", "time_zone": "Asia/Tokyo"}
    assert "First steps" in teaching.post(reverse("courses:create"), fields, follow=True).text
    assert [group.name for group in teacher.courses_taught.get().groups.all()] == ["8A", "8b"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"starts_on": "2040-09-01", "ends_on": "2040-06-01"}, "cannot end before"),
        ({"time_zone": "Mars"}, "valid choice"),
    ],
)
def test_impossible_settings_are_refused(teaching, course, change, message):
    fields = {"title": "Changed", "time_zone": "UTC", **change}
    assert message in teaching.post(reverse("courses:settings", args=[course.pk]), fields).text
    assert Course.objects.get().title == "Algebra"


def test_only_teachers_become_co_teachers_and_the_last_one_stays(teaching, teacher, course, student, outsider):
    add, leave = (
        reverse("courses:add_teacher", args=[course.pk]),
        reverse("courses:remove_teacher", args=[course.pk, teacher.pk]),
    )
    assert "No teacher has that username" in teaching.post(add, {"teacher": "student"}).text
    assert "needs a teacher" in teaching.post(leave, follow=True).text
    teaching.post(add, {"teacher": "Outsider"})
    assert teaching.post(leave).url == "/"
    assert list(course.teachers.all()) == [outsider]


def test_topics_are_found_whatever_their_case_and_spacing(course):
    existing = course.topics.create(name="Linear equations")
    topics = topics_named(course, [" linear  EQUATIONS", "", "Ratio", "ratio", "x" * 200])
    assert topics[0] == existing
    assert [topic.name for topic in topics[1:]] == ["Ratio", "x" * 80]


def test_a_topic_is_added_changed_and_deleted(teaching, course):
    index = reverse("courses:topics", args=[course.pk])
    teaching.post(index, {"name": "Ratio", "target": 70})
    assert "already has one" in teaching.post(index, {"name": "ratio ", "target": 70}).text
    page = reverse("courses:topic", args=[course.pk, course.topics.get().pk])
    assert "less than or equal to 100" in teaching.post(page, {"name": "Ratio", "target": 101}).text
    teaching.post(page, {"name": "Ratios", "target": 80})
    assert course.topics.values_list("name", "target").get() == ("Ratios", 80)
    teaching.post(page, {"delete": ""})
    assert not course.topics.exists()


def test_deleting_a_group_keeps_its_students_and_does_not_widen_its_work(teaching, course, group, student, activity):
    activity.assignments.create(group=group)
    teaching.post(reverse("courses:group", args=[course.pk, group.pk]), {"delete": ""})
    assert course.enrolments.get().group is None
    assert not activity.assignments.exists()


def test_moving_withdrawing_and_readmitting_keep_results(teaching, client_of, course, group, activity, student):
    activity.assignments.create(group=group)
    activity.results.create(learner=student.learner, band="excellent")
    other = course.groups.create(name="8B")

    def students_page_after(action):
        fields = {"action": action, "students": course.enrolments.get().pk, "group": other.pk}
        teaching.post(reverse("courses:students", args=[course.pk]), fields)
        return client_of(student).get(course.get_absolute_url())

    assert "excellent" in students_page_after("move").text
    assert course.enrolments.get().group == other
    assert students_page_after("withdraw").status_code == 404
    assert "excellent" in students_page_after("readmit").text


def test_another_courses_students_and_groups_cannot_be_reached(client_of, outsider, group, student, classmate):
    own = outsider.courses_taught.get()
    theirs, foreign = own.enrolments.create(learner=classmate.learner), student.learner.enrolments.get()
    client, path = client_of(outsider), reverse("courses:students", args=[own.pk])
    client.post(path, {"action": "withdraw", "students": foreign.pk})
    client.post(path, {"action": "move", "students": theirs.pk, "group": group.pk})
    merging = client.post(reverse("courses:merge_pair", args=[theirs.pk, foreign.pk]), {"keep": theirs.pk})
    assert merging.status_code == 404
    assert (Enrolment.objects.filter(status="active").count(), own.enrolments.get().group) == (3, None)


def test_students_are_searched_and_filtered(teaching, course, group, student, classmate):
    student.learner.external_ids.create(source=course.roster_source, value="4711")
    classmate.learner.enrolments.update(group=None)

    def found(**query):
        return [
            each.name for each in teaching.get(reverse("courses:students", args=[course.pk]), query).context["page"]
        ]

    assert found() == ["Classmate", "Student"]
    assert found(search="471") == found(show=group.pk) == ["Student"]
    assert found(search="MATE") == found(show="none") == ["Classmate"]


def test_a_merge_keeps_results_numbers_and_extra_time(teaching, monkeypatch, course, activity, student, classmate):
    calls = []
    monkeypatch.setattr(registry, "learner_mergers", [lambda *ids: calls.append(ids)])
    old, new = classmate.learner, student.learner
    old.external_ids.create(source=course.roster_source, value="7")
    activity.assignments.create(learner=old)
    activity.results.create(learner=old, band="excellent")
    activity.results.create(learner=new, status="excused")
    kept = new.enrolments.get()
    teaching.post(reverse("courses:merge_pair", args=[old.enrolments.get().pk, kept.pk]), {"keep": kept.pk})
    [work] = work_of([course.enrolments.get()])
    assert (work.state, work.result.band, work.assignment.learner) == ("done", "excellent", new)
    assert student_numbers(course) == {new.pk: "7"}
    assert calls == [(course.pk, old.pk, new.pk)]
    assert AuditEntry.objects.filter(action="merged").count() == 2


def test_the_demo_is_three_simulated_groups_in_a_copy_of_last_years_course(db, monkeypatch):
    monkeypatch.setattr(registry, "demo_builders", [])
    people = build_demo()
    past, course = people["teacher"].courses_taught.order_by("starts_on")
    assert (course.copied_from, past.has_ended, course.has_ended) == (past, True, False)
    assert [group.enrolments.count() for group in course.groups.all()] == [28, 28, 28]
    assert people["student"].learner.enrolments.get().group.name == "8B"
    assert len(set(student_numbers(course).values())) == 84
    assert all(each.name.startswith("Simulated student") for each in course.enrolments.all())
    assert people["administrator"].is_superuser
