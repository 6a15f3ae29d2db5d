"""The paper's eleven dimensions, from the ready-made questionnaire on strengths and ways of learning."""

from collections.abc import Mapping
from uuid import UUID

from django.db.models import QuerySet

from curricula.estimates import Profile, normalised
from curricula.models import ProgrammeStudent, StudentProfile
from sequences.models.questionnaires import Questionnaire, Reply
from sequences.queries.scoring import POINTS, Layout
from sequences.ready_made.intelligences import INTELLIGENCES

READY_MADE = "intelligences"


def student_profile(student: ProgrammeStudent) -> Profile | None:
    return profiles_of(ProgrammeStudent.objects.filter(pk=student.pk)).get(student.learner_id)


def profiles_of(students: QuerySet[ProgrammeStudent]) -> dict[UUID, Profile]:
    """By the learner's id: their answers from the planner, or else their latest in any course."""
    replies = Reply.objects.filter(
        learner__in=students.values("learner"),
        finished_at__isnull=False,
        questionnaire__ready_made=READY_MADE,
        questionnaire__is_anonymous=False,
    ).order_by("finished_at")
    layouts: dict[UUID, Layout] = {}
    found = {}
    for learner, questionnaire, answers in replies.values_list("learner", "questionnaire", "answers").iterator():
        if questionnaire not in layouts:
            layouts[questionnaire] = Layout(Questionnaire(pk=questionnaire))
        scores = layouts[questionnaire].profile(answers)
        found[learner] = {each.scale.name: each.mean for each in scores if not each.scale.is_sensitive}
    found.update(StudentProfile.objects.filter(student__in=students).values_list("student__learner", "scores"))
    return {learner: _dimensions(scores) for learner, scores in found.items()}


def _dimensions(scores: Mapping[str, float | None]) -> Profile:
    """A scale that a teacher has renamed or removed is unknown."""
    return [normalised(scores.get(scale.name), 1, POINTS) for scale in INTELLIGENCES.scales]
