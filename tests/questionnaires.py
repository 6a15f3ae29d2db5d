"""A small questionnaire with every kind of item, and students who answer it."""

from django.urls import reverse

from eduadapt.courses.models import Assignment, Enrolment
from eduadapt.courses.services.assigning import assign
from sequences.models import Item, Scale
from sequences.services.answering import finish
from sequences.services.questionnaires import create_questionnaire, save_item, save_scale

USUAL = {"bold": 5, "shy": 2, "place": "Home", "hours": 3.0, "remark": None}


def url(name, *things):
    return reverse(f"sequences:{name}", args=[each.pk for each in things])


def make_questionnaire(course, **settings):
    """Its items are in `named`, under the names that `USUAL` has."""
    questionnaire = create_questionnaire(course, "About you", **settings)
    scale = Scale(questionnaire=questionnaire, name="Confidence", levels=["Low", "Middle", "High"], cuts=[2.5, 3.5])
    save_scale(scale)
    questionnaire.named = {
        "bold": Item(kind="likert", text="I speak up.", scale=scale),
        "shy": Item(kind="likert", text="I keep quiet.", scale=scale, is_reversed=True),
        "place": Item(kind="choice", text="Where do you work?", options=["Home", "Library"], trait_name="Place"),
        "hours": Item(kind="number", text="How many hours?", minimum=0, maximum=40),
        "remark": Item(kind="text", text="Anything else?", is_required=False),
    }
    for item in questionnaire.named.values():
        item.questionnaire = questionnaire
        save_item(item)
        item.refresh_from_db()
    assign(questionnaire.activity, [Assignment()])
    return questionnaire


def keyed(questionnaire, **answers):
    return {questionnaire.named[name].key: given for name, given in answers.items()}


def answer(questionnaire, user, **changes):
    enrolment = Enrolment.objects.get(course=questionnaire.activity.course, learner__user=user)
    return finish(questionnaire, enrolment, keyed(questionnaire, **USUAL | changes))
