import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.models import Quiz
from assessment.queries.sheets import sheet_of
from eduadapt.courses.models import Course
from sequences.models import Study, Trait
from sequences.services.allocating import hand_out
from sequences.services.copying import copy_study
from sequences.services.measures import set_measures
from sequences.services.questionnaires import change_settings
from sequences.services.ready_made import add_ready_made
from sequences.services.studies import add_unit, create_study, delete_unit, set_handouts
from sequences.services.units import save_unit
from tests.cast import enrol
from tests.quizzes import make_quiz, sit, text_of
from tests.studies import make_study, url

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def page(client, teacher):
    client.force_login(teacher)
    return client


def orders_of(study):
    return {each.code: each.order for each in study.handouts.all()}


def test_a_new_study_tells_its_teacher_each_next_step(page, course, student):
    assert "New study" in text_of(page.get(course.get_absolute_url()))
    assert "Next: Write the units" in text_of(page.post(url("new_study", course), {"title": "Reading"}, follow=True))
    study = Study.objects.get()
    assert study.activity.obstacle
    for title in ("Main idea", "Vocabulary"):
        page.post(url("units", study), {"title": title})
    assert "Next: Pick the orders" in text_of(page.get(url("study", study)))
    page.post(url("orders", study), {"order": ["1-2", "2-1"]})
    assert "Next: Choose the tests" in text_of(page.get(url("study", study)))
    assert "Next: Assign the study" in text_of(page.post(url("measures", study), {"pretest": ""}, follow=True))
    page.post(url("hand_out", study))
    assert "Next: Teach, then collect the posttest" in text_of(page.get(url("study", study)))


def test_conditions_narrow_the_orders_and_a_contradiction_is_refused(page, course):
    study = make_study(course)
    text = text_of(page.post(url("orders", study), {"first": 1, "second": 2}, follow=True))
    assert "3 possible orders" in text and "were removed" in text
    assert orders_of(study) == {"C1": [1, 2, 3]}
    assert "single handout" in text
    page.post(url("orders", study), {"first": 2, "second": 3})
    assert "contradicts" in text_of(page.post(url("orders", study), {"first": 3, "second": 1}, follow=True))
    assert Study.objects.get().constraints == [[1, 2], [2, 3]]
    assert "must come first" in text_of(page.post(url("orders", study), {"place": [3, 2, 1]}, follow=True))
    assert "each unit once" in text_of(page.post(url("orders", study), {"place": [1, 1, 2]}, follow=True))
    assert "Choose again" in text_of(page.post(url("orders", study), {"order": "1-x"}, follow=True))
    assert "3 possible orders" in text_of(page.post(url("orders", study), {"lift": "2-3"}, follow=True))


def test_twelve_units_are_counted_and_paged_and_a_thirteenth_is_refused(page, course):
    study = create_study(course, "Long")
    for number in range(1, 13):
        add_unit(study, f"U{number}")
    text = text_of(page.get(url("orders", study), {"page": 10**12}))
    assert "479,001,600 possible orders" in text
    assert " → ".join(f"U{number}" for number in range(12, 0, -1)) in text
    assert "at most 12 units" in text_of(page.post(url("units", study), {"title": "More"}))


def test_the_detectable_difference_grows_with_the_number_of_orders(page, course):
    for number in range(60):
        enrol(course, f"s{number}")
    response = page.get(url("orders", make_study(course)))
    differences = [deviations for _count, _each, deviations, _points in response.context["power"]]
    assert differences == sorted(differences) and differences[0] == pytest.approx(0.53, abs=0.01)
    assert "With 60 students, compare at most 3 orders" in text_of(response)


def test_orders_and_units_cannot_change_under_students_who_hold_them(page, course, student):
    study = make_study(course)
    hand_out(study)
    for sent in ({"remove": "C1"}, {"remove": "C2"}, {"first": 1, "second": 2}):
        page.post(url("orders", study), sent)
    with pytest.raises(ValidationError):
        add_unit(study, "Late")
    with pytest.raises(ValidationError):
        delete_unit(study.units.first())
    assert "cannot be deleted" in text_of(page.post(url("delete_study", study), follow=True))
    assert orders_of(study) == {"C1": [1, 2, 3], "C2": [3, 2, 1]}
    assert Study.objects.get().constraints == []


def test_a_units_picture_and_attachment_are_served_through_it(page, course):
    unit = make_study(course).units.first()

    def send(**fields):
        files = {"picture": SimpleUploadedFile("a.svg", PICTURE), "attachment": SimpleUploadedFile("é.html", b"<b>")}
        return page.post(url("edit_unit", unit), {"title": "<i>T</i>", "text": "**Hi**"} | files | fields, follow=True)

    assert "Say what the picture shows" in text_of(send())
    assert "Choose a PNG" in text_of(send(picture=SimpleUploadedFile("a.png", b"words")))
    html = send(description="A [map]").content.decode()
    picture, attachment = (url("unit_file", unit, each.name) for each in unit.files.all())
    assert f'src="{picture}" alt="A [map]"' in html and "<strong>Hi</strong>" in html and "<i>T" not in html
    assert page.get(picture).getvalue() == PICTURE
    download = page.get(attachment)
    assert (download.getvalue(), download["Content-Type"]) == (b"<b>", "application/octet-stream")
    assert download["Content-Disposition"].startswith("attachment")
    page.post(url("edit_unit", unit), {"title": "T", "remove": unit.files.last().name})
    assert page.get(attachment).status_code == 404


def test_a_sensitive_trait_is_used_only_when_ticked(page, course):
    style = Trait.objects.create(course=course, name="Style")
    gender = Trait.objects.create(course=course, name="Gender", is_sensitive=True)
    study = make_study(course)
    assert list(page.get(url("measures", study)).context["ticked"]) == [style]
    page.post(url("measures", study), {"traits": [gender.pk]})
    assert list(study.traits.all()) == [gender]


def test_the_questionnaire_behind_the_ticked_traits_is_offered(page, course):
    survey = add_ready_made(course, "traits")
    assert f'value="{survey.pk}" selected' in page.get(url("measures", make_study(course))).content.decode()


def test_chosen_quizzes_run_in_full_and_the_posttest_is_taken_back(page, course, student):
    study, before, after = make_study(course), make_quiz(course), make_quiz(course)
    assert "two quizzes" in text_of(page.post(url("measures", study), {"pretest": after.pk, "posttest": after.pk}))
    sit(before, student)
    assert "already taken" in text_of(page.post(url("measures", study), {"posttest": before.pk}))
    page.post(url("measures", study), {"pretest": before.pk, "posttest": after.pk})
    assert set(Quiz.objects.values_list("mode", "shows_answers")) == {(Quiz.Mode.FULL, False)}
    assert not after.activity.assignments.exists()


def test_a_copy_for_another_course_has_its_own_tests_and_the_same_codes(course, teacher):
    study, survey = make_study(course), add_ready_made(course, "traits")
    save_unit(study.units.first(), pictures={}, attachments={"sheet.txt": b"Sheet"})
    before, after = (make_quiz(course, length, assigned=False).activity for length in (2, 3))
    traits = course.traits.filter(is_sensitive=False)
    set_measures(study, questionnaire=survey.activity, traits=traits, pretest=before, posttest=after)
    other = Course.objects.create(title="Next year")
    other.teachers.add(teacher)
    copy = Study.objects.get(pk=copy_study(study, other).pk)
    assert (copy.series, orders_of(copy)) == (study.series, orders_of(study))
    assert copy.units.first().files.get().filename == "sheet.txt"
    assert {each.course for each in (copy.questionnaire, copy.pretest, copy.posttest, *copy.traits.all())} == {other}
    assert [each.name for each in copy.traits.all()] == [each.name for each in traits]
    assert len(sheet_of(copy.posttest.quiz.version_id).items) == 3
    set_handouts(copy, [[2, 1, 3], [3, 2, 1]])
    assert orders_of(copy) == {"C2": [3, 2, 1], "C3": [2, 1, 3]}


def test_a_quiz_from_before_the_handouts_never_becomes_the_posttest(course, student):
    study, early, late = make_study(course), make_quiz(course), make_quiz(course)
    sit(early, student)
    hand_out(study)
    sit(late, student)
    with pytest.raises(ValidationError, match="already taken"):
        set_measures(study, posttest=early.activity)
    set_measures(study, posttest=late.activity)
    assert Study.objects.get().posttest == late.activity


def test_a_pretest_cannot_be_taken_again_after_the_units(course):
    quiz = make_quiz(course)
    Quiz.objects.update(attempts_allowed=3)
    set_measures(make_study(course), pretest=quiz.activity)
    assert Quiz.objects.get().attempts_allowed == 1


def test_a_questionnaire_that_a_study_uses_stays_named(course):
    survey = add_ready_made(course, "traits")
    set_measures(make_study(course), questionnaire=survey.activity)
    with pytest.raises(ValidationError, match="Reading skills"):
        change_settings(survey, title="About you", introduction="", is_anonymous=True)


def test_a_copy_leaves_out_a_trait_that_is_sensitive_only_in_its_course(course):
    study, other = make_study(course), Course.objects.create(title="Next year")
    study.traits.set([course.traits.create(name="Support"), course.traits.create(name="Gender", is_sensitive=True)])
    other.traits.create(name="Support", is_sensitive=True)
    assert [each.name for each in copy_study(study, other).traits.all()] == ["Gender"]
