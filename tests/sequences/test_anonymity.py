import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from eduadapt.courses.models import Group, Result
from sequences.models import Item, Questionnaire, Reply, Scale, Tally
from sequences.queries.questionnaire_results import Results
from sequences.services import questionnaires as editing
from tests.cast import enrol
from tests.html_forms import fields_of, resend
from tests.questionnaires import USUAL, answer, keyed, make_questionnaire, url

SECRET = "I copied my homework"


@pytest.fixture
def survey(course):
    return make_questionnaire(course, is_anonymous=True)


@pytest.fixture
def five(course):
    groups = [Group.objects.create(course=course, name=name) for name in ("Reds", "Blues")]
    return [enrol(course, f"s{number}", groups[number % 2]) for number in range(5)]


def database():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


def test_the_profile_shows_once_and_the_answers_are_nowhere_to_be_read(client, survey, student, administrator):
    client.force_login(student)
    address, sent = url("questionnaire", survey), keyed(survey, **USUAL | {"remark": SECRET})
    before = database()
    client.post(url("save_answers", survey), sent | {"anonymous": "yes"})
    assert "Please answer this one" in resend(client, address, **keyed(survey, remark=SECRET)).text
    assert database() == before

    assert "Confidence: High" in resend(client, address, **sent).text
    assert "Confidence" not in client.get(address).text + client.post(address, sent | {"anonymous": "yes"}).text
    after = database()
    assert {model for model in after if after[model] != before[model]} == {Result, Tally}
    assert SECRET not in str(after)
    assert (Tally.objects.get().people, Result.objects.count()) == (1, 1)
    client.force_login(administrator)
    assert "Counts" not in client.get(reverse("admin:sequences_tally_change", args=[survey.pk])).text


def test_what_is_stored_does_not_depend_on_who_said_what_or_in_which_order(survey, five):
    said = [
        {"bold": 1 + n, "hours": float(n), "remark": "edcba"[n], "place": ["Home", "Library"][n % 2]} for n in range(5)
    ]
    stored = []
    for order in (said, said[::-1]):
        with transaction.atomic():
            for user, answers in zip(five, order, strict=True):
                answer(survey, user, **answers)
            editing.set_closed(survey, closed=True)
            stored.append({model: rows for model, rows in database().items() if model is not Result})
            assert Results(survey).tally.counts.startswith("{")
            transaction.set_rollback(True)
    assert stored[0] == stored[1]


def test_results_wait_for_closing_and_five_people_and_are_then_final(client, teacher, survey, five):
    client.force_login(teacher)
    address = url("questionnaire_results", survey)

    def seen():
        return client.get(address).text + client.get(url("questionnaire_csv", survey)).text

    for user in five[:4]:
        answer(survey, user, remark=SECRET)
    client.post(address, {"close": ""})
    assert "Library" not in seen()
    client.post(address, {"open": ""})
    answer(survey, five[4])
    assert "Library" not in seen()
    client.post(address, {"close": ""})
    assert "Where do you work?,Everyone,Home,5" in seen()
    assert not any(word in seen() for word in (SECRET, "Reds", "Blues"))
    assert "cannot open again" in client.post(address, {"open": ""}, follow=True).text
    assert Questionnaire.objects.get().is_closed


def test_a_joined_scale_is_hidden_if_its_difference_from_a_part_tells_of_one_person(survey, five, student):
    pace = Scale(questionnaire=survey, name="Pace", levels=["Slow", "Fast"], cuts=[3])
    editing.save_scale(pace)
    editing.save_scale(Scale(questionnaire=survey, name="Both"), list(survey.scales.all()))
    survey.named["quick"] = Item(questionnaire=survey, kind="likert", text="I am quick.", scale=pace)
    editing.save_item(survey.named["quick"])
    for user in [*five, student]:
        answer(survey, user, quick=None if user == student else 4)
    editing.set_closed(survey, closed=True)
    shown = {figure.title: bool(figure.chart) for figure in Results(Questionnaire.objects.get()).figures()[:3]}
    assert shown == {"Confidence": True, "Pace": True, "Both": False}


def test_the_first_answer_fixes_the_questions_and_the_promise(course, survey, student):
    answer(survey, student)
    with pytest.raises(ValidationError, match="cannot change"):
        editing.save_item(survey.named["place"])
    with pytest.raises(ValidationError, match="cannot change"):
        editing.change_settings(survey, title="Named", introduction="", is_anonymous=False)
    assert not course.traits.exists()


def test_a_page_that_promised_anonymity_stores_nothing_under_a_name(client, survey, student):
    client.force_login(student)
    address = url("questionnaire", survey)
    page = fields_of(client.get(address))
    editing.change_settings(survey, title="Named", introduction="", is_anonymous=False)
    for answers in (keyed(survey, remark=SECRET), keyed(survey, **USUAL | {"remark": SECRET})):
        assert "has changed who sees your answers" in client.post(address, page | answers).text
    assert not Reply.objects.exists()


def test_a_changed_secret_key_is_named_and_loses_nothing(settings, survey, student, classmate):
    answer(survey, student)
    key, settings.SECRET_KEY = settings.SECRET_KEY, "another"
    with pytest.raises(ValidationError, match="secret key"):
        answer(survey, classmate)
    settings.SECRET_KEY = key
    answer(survey, classmate)
    assert Tally.objects.get().people == 2


def test_every_page_names_a_changed_secret_key(client, settings, survey, teacher, student, five):
    for user in five:
        answer(survey, user)
    settings.SECRET_KEY = "another"
    client.force_login(student)
    assert (
        "earlier secret key"
        in resend(client, url("questionnaire", survey), **keyed(survey, **USUAL | {"remark": SECRET})).text
    )
    client.force_login(teacher)
    results = url("questionnaire_results", survey)
    assert "earlier secret key" in client.post(results, {"close": ""}, follow=True).text
    Questionnaire.objects.update(is_closed=True)
    assert "earlier secret key" in client.get(results).text
    assert client.get(url("questionnaire_csv", survey))["Location"] == results
