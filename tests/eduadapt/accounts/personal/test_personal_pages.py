import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from assessment.models import Mark, Quiz
from assessment.queries.sheets import sheet_of
from assessment.services.marking import mark_essay, release_marks
from curricula.queries.transcript_imports import IMPORT
from curricula.services.students import add_student
from eduadapt.accounts.models import AuditEntry, Learner, User
from eduadapt.accounts.personal import erasing
from eduadapt.accounts.personal.people import Person
from eduadapt.courses.models import Assignment
from eduadapt.jobs.services import request_job
from eduadapt.portraits.models import Note
from eduadapt.portraits.services.tables import store_table
from tests.personal import download, erase, records
from tests.portraits import refreshed
from tests.programmes import make_programme
from tests.quizzes import make_essay_quiz, make_quiz, save, sit, start, text_of, write_essay


def test_an_own_download_tells_no_more_of_an_exam_than_its_result_page(course, student, administrator, client):
    quiz = make_quiz(course, purpose="exam", shows_answers=False)
    sit(quiz, student, knows=lambda index: index < 3)
    text, page = download(client, student)
    [attempt] = records(text, "assessment.Attempt")
    assert (attempt["score"], attempt["answers_held_back"]) == (3, True)
    assert [each.keys() for each in attempt["answers"]] == [{"seconds"}] * 4
    assert not [name for name, value in attempt.items() if isinstance(value, list) and name != "answers"]
    assert records(text, "assessment.Mark") == records(text, "assessment.Response") == []
    assert "An administrator can export them" in page

    def marked(text):
        return [(each["answer"], each["points"]) for each in records(text, "assessment.Attempt")[0]["answers"]]

    whole = [("first 1", 1), ("first 2", 1), ("first 3", 1), ("second 4", 0)]
    assert marked(download(client, administrator, Person.of(student))[0]) == whole
    Quiz.objects.update(shows_answers=True)
    text = download(client, student)[0]
    assert marked(text) == whole
    assert ("first 4" in text, "Secret feedback" in text) == (False, False)

    Assignment.objects.all().delete()
    text = download(client, student)[0]
    assert (records(text, "assessment.Attempt")[0]["score"], records(text, "courses.Result")) == (None, [])


def test_a_teachers_mark_is_in_an_own_download_only_once_released(course, teacher, student, administrator, client):
    quiz = make_essay_quiz(course)
    save(start(quiz, student), {0: "Quito"})
    [attempt] = records(download(client, student)[0], "assessment.Attempt")
    assert [each.keys() - {"seconds"} for each in attempt["answers"]] == [{"answer"}]
    attempt = write_essay(quiz, student)
    for comment in ("First thought", "Well argued"):
        mark_essay(attempt, sheet_of(attempt.version_id).askable[1], Mark(points=3, comment=comment), teacher.pk)

    def comments(text):
        return [each for each in ("First thought", "Well argued") if each in text]

    assert comments(download(client, student)[0]) == []
    assert comments(download(client, administrator, Person.of(student))[0]) == ["First thought", "Well argued"]
    release_marks(quiz, teacher.pk)
    assert comments(download(client, student)[0]) == ["Well argued"]


def test_notes_and_hidden_columns_are_for_the_administrators_export(course, student, administrator, client):
    store_table(course, "Marks", {"Final": [41.25]}, learners=[student.learner.pk])
    Note.objects.create(enrolment=student.learner.enrolments.get(), text="Rang home")
    refreshed(course)
    own, whole = download(client, student)[0], download(client, administrator, Person.of(student))[0]
    assert [(each in own, each in whole) for each in ("Final", "Rang home", "Note")] == [(False, True)] * 3


def test_people_without_accounts_are_found_and_told_from_their_namesakes(teacher, student, administrator, client):
    place = add_student(make_programme(teacher), number="S-4471", name="Student", entry_year=2024)
    client.force_login(administrator)
    address = Person.of(place).get_absolute_url()
    assert address in client.get(reverse("personal:find"), {"search": "s-4471"}).text
    assert "No one matches" in client.get(reverse("personal:find"), {"search": "nobody\0"}).text
    page = client.get(address)
    assert "Computing" in text_of(page)
    assert "Places in programmes: 1" in text_of(page)
    assert Person.of(student).get_absolute_url() in page.text

    assert "Nothing was erased" in client.post(address, follow=True).text
    job = request_job(IMPORT, str(place.programme_id))
    assert "are being imported" in erase(client, administrator, place).text
    job.delete()
    erase(client, administrator, place)
    assert list(Learner.objects.all()) == [student.learner]
    for gone in (address, "/people/data/accounts.learner/7/", "/people/data/accounts.user/x/", "/people/data/a.b/1/"):
        assert client.get(gone).status_code == 404


def test_the_site_keeps_an_administrator(administrator, client):
    assert "Only another administrator" in erase(client, administrator, administrator).text
    second = User.objects.create(username="second", is_superuser=True)
    erasing.erase(second, Person.of(administrator))
    # As when both confirm at the same moment.
    with pytest.raises(ValidationError):
        erasing.erase(administrator, Person.of(second))
    assert list(User.objects.all()) == [second]
    assert list(AuditEntry.objects.filter(action="person_erased").values_list("actor_name", "subject_name")) == [
        ("second", "")
    ]


def test_django_admin_deletes_nobody_itself(student, administrator, client):
    client.force_login(administrator)
    for row in (student, student.learner):
        route = f"admin:accounts_{row._meta.model_name}"
        page = client.post(reverse(f"{route}_delete", args=[row.pk]), {"post": "yes"}, follow=True)
        assert "Erase this person" in page.text
        client.post(
            reverse(f"{route}_changelist"), {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
        )
    assert Learner.objects.get().user == student
