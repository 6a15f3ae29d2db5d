"""The demo's questionnaires, with simulated answers."""

import random

from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Result
from eduadapt.courses.services.assigning import assign
from eduadapt.courses.simulation import FRIDAY, MONDAY, WEDNESDAY, Term
from sequences.models import TraitValue
from sequences.models.questionnaires import Answers, Item, Questionnaire, Reply
from sequences.queries.scoring import POINTS, Layout
from sequences.services.answering import finish
from sequences.services.questionnaires import create_questionnaire, refresh, save_item, set_closed
from sequences.services.ready_made import add_ready_made

COMMENTS = ["More worked examples, please.", "The group tasks helped me.", "We go too fast on Mondays."]


def build(term: Term) -> Questionnaire:
    """Return the questionnaire of traits, which every student has answered."""
    course, chance, answered_at = term.course, random.Random(4 + bool(term.earlier)), term.at(1, WEDNESDAY, 10)
    if term.earlier is None:
        assign(add_ready_made(course, "traits").activity, [Assignment(due_at=term.at(1, FRIDAY))])
    traits = Questionnaire.objects.get(activity__course=course, ready_made="traits")
    layout = Layout(traits)
    # Written in bulk, which is many times quicker than finishing one student at a time.
    Result.objects.bulk_create(
        Result(activity=traits.activity, learner_id=each, known_at=answered_at) for each in term.by_learner
    )
    Reply.objects.bulk_create(
        Reply(questionnaire=traits, learner_id=each, answers=_answers(layout, chance), finished_at=answered_at)
        for each in term.by_learner
    )
    refresh(traits)
    TraitValue.objects.filter(trait__course=course).update(known_at=answered_at)
    Activity.objects.filter(pk=traits.pk).update(created_at=term.at(1, MONDAY))
    if term.earlier:
        assign(add_ready_made(course, "intelligences").activity, [Assignment()])
        _add_anonymous(course, [each.enrolment for each in term.group("8A")], chance)
    return traits


def _add_anonymous(course: Course, students: list[Enrolment], chance: random.Random) -> None:
    survey = create_questionnaire(course, "How is the term going?", is_anonymous=True)
    for item in (
        Item(kind=Item.Kind.LIKERT, text="I can keep up with the lessons."),
        Item(kind=Item.Kind.NUMBER, text="How many minutes did your last homework take?", minimum=0, maximum=300),
        Item(kind=Item.Kind.TEXT, text="What would you like your teacher to know?", is_required=False),
    ):
        item.questionnaire = survey
        save_item(item)
    assign(survey.activity, [Assignment(group=students[0].group)])
    layout = Layout(survey)
    for enrolment in students:
        finish(survey, enrolment, _answers(layout, chance))
    set_closed(survey, closed=True)


def _answers(layout: Layout, chance: random.Random) -> Answers:
    leanings: dict[int | None, float] = {scale.pk: chance.gauss(0, 1) for scale in layout.scales}
    answers: Answers = {}
    for item in layout.items:
        if item.kind == Item.Kind.LIKERT:
            leaning = leanings.get(item.scale_id, 0.6) * (-1 if item.is_reversed else 1)
            answers[item.key] = min(max(round(chance.gauss(3 + leaning, 0.7)), 1), POINTS)
        elif item.kind == Item.Kind.NUMBER:
            answers[item.key] = float(chance.randrange(10, 60))
        elif item.kind == Item.Kind.TEXT:
            answers[item.key] = f"{chance.choice(COMMENTS)} (Simulated.)" if chance.random() < 0.3 else None
        elif item.is_sensitive:
            answers[item.key] = chance.choices([*item.options, None], [46, 46, 2, 6])[0]
        else:
            answers[item.key] = chance.choice(item.options)
    return answers
