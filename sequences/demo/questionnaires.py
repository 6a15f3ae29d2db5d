"""The demo's questionnaires, with simulated answers."""

import random

from django.db import transaction

from eduadapt.courses.models import Assignment, Course, Enrolment, Result
from eduadapt.courses.services.assigning import assign
from sequences.models.questionnaires import Answers, Item, Questionnaire, Reply
from sequences.queries.scoring import POINTS, Layout
from sequences.services.answering import finish
from sequences.services.questionnaires import create_questionnaire, refresh, save_item, set_closed
from sequences.services.ready_made import add_ready_made

COMMENTS = ["More worked examples, please.", "The group tasks helped me.", "We go too fast on Mondays."]


@transaction.atomic
def build(course: Course) -> Questionnaire:
    """Return the questionnaire of traits, which every student has answered."""
    chance = random.Random(4)
    students = list(course.enrolments.order_by("learner__name"))
    traits = add_ready_made(course, "traits")
    assign(traits.activity, [Assignment()])
    layout = Layout(traits)
    # Written in bulk, which is many times quicker than finishing one student at a time.
    results = Result.objects.bulk_create(Result(activity=traits.activity, learner_id=s.learner_id) for s in students)
    Reply.objects.bulk_create(
        Reply(
            questionnaire=traits,
            learner_id=each.learner_id,
            answers=_answers(layout, chance),
            finished_at=each.known_at,
        )
        for each in results
    )
    refresh(traits)
    assign(add_ready_made(course, "intelligences").activity, [Assignment()])
    _add_anonymous(course, students, chance)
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
    group = students[0].group
    assign(survey.activity, [Assignment(group=group)])
    layout = Layout(survey)
    for enrolment in students:
        if enrolment.group_id == students[0].group_id:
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
