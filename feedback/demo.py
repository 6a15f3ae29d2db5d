"""The starter library in this year's course, with a reading list and simulated ratings."""

from eduadapt.courses.models import Assignment
from eduadapt.courses.services.assigning import assign
from eduadapt.courses.simulation import FRIDAY, THIS_WEEK, SimulatedStudent, Term, logistic
from feedback.models import Document, Rating
from feedback.services.libraries import course_library
from feedback.services.reading_lists import add_to_list, create_list
from feedback.services.starter import add_starter, starter_texts

# In stars: the class has not met these subjects yet.
UNFAMILIAR = {"Biology": 0.9, "Angles": 0.3}
ASSIGNED = "Percentages"


def build(term: Term) -> None:
    if not term.earlier:
        return
    texts = dict(zip(add_starter(course_library(term.course)), starter_texts(), strict=True))
    felt = {
        document: 0.6 * (text["level"] - 3) + sum(UNFAMILIAR.get(tag, 0) for tag in text["tags"])
        for document, text in texts.items()
    }
    assigned = [document for document, text in texts.items() if ASSIGNED in text["tags"]]
    Rating.objects.bulk_create(rating for each in term.students for rating in _ratings(term, each, felt, assigned))
    reading_list = create_list(term.course, "Reading: percentages")
    add_to_list(reading_list, assigned)
    assign(reading_list.activity, [Assignment(due_at=term.at(THIS_WEEK + 1, FRIDAY))])


def _ratings(
    term: Term, student: SimulatedStudent, felt: dict[Document, float], assigned: list[Document]
) -> list[Rating]:
    chance, week = student.chance_in("reading"), THIS_WEEK - 3
    read = chance.sample([each for each in felt if each not in assigned], round(7 * logistic(student.efforts[week])))
    if student is not term.visitor and chance.random() < logistic(student.efforts[week]):
        read += assigned
    ease = 0.4 * (student.levels[week] - 1)
    return [
        Rating(
            document=document,
            learner_id=student.learner_id,
            stars=min(max(round(chance.gauss(3 + felt[document] - ease, 0.5)), 1), 5),
            at=term.at(week, place // 2),
        )
        for place, document in enumerate(read)
    ]
