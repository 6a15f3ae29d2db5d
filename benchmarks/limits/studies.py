"""Questionnaires, traits and studies."""

from itertools import islice, permutations

from benchmarks.limits.cases import Cases, Site, numbered, url
from eduadapt import limits
from eduadapt.courses.models import Assignment
from sequences.models import Item, Questionnaire, Study
from sequences.services.questionnaires import create_questionnaire
from sequences.services.studies import add_unit, create_study

case = Cases()


def _questionnaire(site: Site, items: int) -> Questionnaire:
    made = create_questionnaire(site.course, "About you")
    Item.objects.bulk_create(Item(questionnaire=made, kind="text", text="Why?", position=at) for at in range(items))
    return made


def _study(site: Site, units: int) -> Study:
    study = create_study(site.course, "Study")
    for number in range(units):
        add_unit(study, f"Unit {number}", "Text")
    return study


@case("MAX_QUESTIONNAIRE_ITEMS", "at most {} questions", cheap=True)
def many_items(site: Site) -> None:
    questionnaire = _questionnaire(site, limits.MAX_QUESTIONNAIRE_ITEMS)
    site.post(url("sequences:new_item", questionnaire) + "?kind=text", {"text": "One more?"})


@case("MAX_FREE_TEXT_LENGTH", "at most {} characters", cheap=True)
def long_answer(site: Site) -> None:
    questionnaire = _questionnaire(site, 1)
    Assignment.objects.create(activity=questionnaire.activity)
    site.become_student()
    site.post(questionnaire.activity.link, {questionnaire.items.get().key: "a" * (limits.MAX_FREE_TEXT_LENGTH + 1)})


@case("MAX_TRAIT_LEVELS", "from 2 to {}", cheap=True)
def many_options(site: Site) -> None:
    options = numbered("Level #\n", limits.MAX_TRAIT_LEVELS + 1)
    site.post(url("sequences:new_item", _questionnaire(site, 0)), {"text": "Which?", "options": options})


@case("MAX_TRAIT_COLUMNS", "Keep the table to {} columns", cheap=True)
def many_traits(site: Site) -> None:
    content = f"Name{numbered(',trait #', limits.MAX_TRAIT_COLUMNS)}\nAna{',yes' * limits.MAX_TRAIT_COLUMNS}\n"
    site.upload(url("sequences:traits", site.course), "traits.csv", content)


@case("MAX_STUDY_UNITS", "at most {} units", cheap=True)
def many_units(site: Site) -> None:
    site.post(url("sequences:units", _study(site, limits.MAX_STUDY_UNITS)), {"title": "One more", "text": "Text"})


@case("MAX_STUDY_HANDOUTS", "at most {} handouts", cheap=True)
def many_handouts(site: Site) -> None:
    orders = ["-".join(order) for order in islice(permutations("12345"), limits.MAX_STUDY_HANDOUTS + 1)]
    site.post(url("sequences:orders", _study(site, 5)), {"order": orders})
