"""What a course's quizzes said of each student at a moment, as facts for portraits."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _

from assessment.models import Attempt, Quiz
from assessment.queries.attempt_facts import habit_facts, question_facts
from assessment.queries.attempts import counting
from assessment.queries.history import attempts_at
from assessment.queries.sheets import sheet_of
from eduadapt.courses.models import Course, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.work import FINISHED
from eduadapt.portraits import facts
from eduadapt.portraits.facts import Facts, Kind, Measure, Said, facts_of

Status = Result.Status


@dataclass(slots=True)
class Outcome:
    """Where a student stood in a quiz."""

    status: str
    known_at: datetime
    score: float | None
    out_of: float | None
    band: str
    band_number: int | None
    is_exact: bool
    # When the work came in, which a regrade does not move.
    done_at: datetime


def quiz_facts(course: Course, moment: datetime) -> Iterator[Facts]:
    groups = dict(course.enrolments.values_list("learner", "group"))
    quizzes = Quiz.objects.filter(activity__course=course).select_related("activity")
    for quiz in quizzes.prefetch_related("activity__assignments").order_by("activity__created_at"):
        attempts = attempts_at(quiz, moment)
        can_count = (each for each in attempts if quiz.purpose == Quiz.Purpose.PRACTICE or not each.is_practice)
        counted = counting(can_count, quiz.counted)
        outcomes = _outcomes(quiz, counted, moment)
        said = [*_scores(quiz, outcomes), *_homework(quiz, outcomes, groups, moment), *habit_facts(attempts, moment)]
        is_draft = not quiz.activity.assignments.all()
        yield from facts_of(quiz.pk, said, is_withheld=is_draft)
        if _shows_attainment(quiz):
            marked = {each: outcome.known_at for each, outcome in outcomes.items() if outcome.score is not None}
            parts = question_facts([(counted[each], marked[each]) for each in marked if each in counted])
            # While the answers are hidden, the share earned on a few questions would give them away.
            yield from facts_of(quiz.pk, parts, is_withheld=is_draft or not quiz.shows_answers)


def _shows_attainment(quiz: Quiz) -> bool:
    """Practice gives its keys away, and a pretest asks what is not taught yet."""
    return quiz.purpose != Quiz.Purpose.PRACTICE and quiz.stage != Quiz.Stage.PRETEST


def _outcomes(quiz: Quiz, counted: dict[UUID, Attempt], moment: datetime) -> dict[UUID, Outcome]:
    outcomes: dict[UUID, Outcome] = {}
    results = Result.objects.filter(activity=quiz.pk, known_at__lte=moment).order_by("known_at", "pk")
    told = ("status", "known_at", "score", "out_of", "band", "band_number", "is_exact")
    for learner, *row in results.values_list("learner", *told):
        earlier = outcomes.get(learner)
        outcomes[learner] = Outcome(*row, earlier.done_at if earlier and earlier.status in FINISHED else row[1])

    # A result is dated by its upload, but a row that has a date of its own belongs to that date.
    dated = set(quiz.uploads.filter(is_dated=True).values_list("pk", flat=True))
    for learner, attempt in counted.items():
        if attempt.upload_id in dated and attempt.band is not None and (at := attempt.finished_at):
            if (latest := outcomes.get(learner)) and latest.status == Status.EXCUSED and latest.known_at > at:
                continue
            sheet = sheet_of(attempt.version_id)
            band = sheet.bands[attempt.band]
            outcomes[learner] = Outcome(Status.DONE, at, attempt.score, sheet.total, band.name, band.number, True, at)
    return outcomes


def _scores(quiz: Quiz, outcomes: dict[UUID, Outcome]) -> Iterator[tuple[Measure, list[Said]]]:
    shares, bands, in_order, lowest = [], [], [], []
    for learner, each in outcomes.items():
        if each.status in FINISHED and each.score is not None and each.out_of:
            share, estimated = each.score / each.out_of, not each.is_exact
            shares.append(Said(learner, share, each.known_at, None, estimated))
            in_order.append(Said(learner, share, each.done_at, None, estimated))
            bands.append(Said(learner, each.band, each.known_at, None, estimated))
            lowest.append(Said(learner, each.band_number == 0, each.known_at, None, estimated))

    title, lineage, overall = quiz.activity.title, quiz.activity.lineage, _("Overall")
    levels = tuple(dict.fromkeys([*sheet_of(quiz.version_id).version.bands, *(str(each.value) for each in bands)]))
    yield facts.score_measure(f"{facts.QUIZ_SCORE}{lineage}", title, _("Quizzes")), shares
    name = _("%(quiz)s: band") % {"quiz": title}
    yield (
        Measure(f"{facts.QUIZ_BAND}{lineage}", name, _("Quizzes"), Kind.CATEGORY, levels, is_shown_to_students=True),
        bands,
    )
    if quiz.stage:
        yield facts.score_measure(f"stage:{quiz.stage}", quiz.get_stage_display(), _("Tests")), shares
    if _shows_attainment(quiz):
        note = _("Each quiz weighs the same. Practice and pretests are left out.")
        yield facts.score_measure(facts.MEAN_SCORE, _("Mean score"), overall, note=note), shares
        note = _("The latest quizzes against the earlier ones, allowing for how hard the class found each.")
        yield (
            Measure(facts.SCORE_CHANGE, _("Change in scores"), overall, Kind.CHANGE, more_is_better=True, note=note),
            in_order,
        )
        yield (
            Measure(facts.LOWEST_BAND, _("Quizzes in the lowest band"), overall, Kind.COUNT, more_is_better=False),
            lowest,
        )


def _homework(
    quiz: Quiz, outcomes: dict[UUID, Outcome], groups: dict[UUID, int | None], moment: datetime
) -> Iterator[tuple[Measure, list[Said]]]:
    """Homework counts once it is due or done, and never for the excused."""
    if not quiz.is_homework:
        return
    audience = Audience(quiz.activity.assignments.all())
    done, late, missed = [], [], []
    for learner, group in groups.items():
        outcome, assignment = outcomes.get(learner), audience.assignment_of(learner, group)
        status, due_at = outcome.status if outcome else None, assignment.due_at if assignment else None
        if outcome and status in FINISHED:
            known_at = outcome.done_at
        elif status != Status.EXCUSED and due_at and due_at <= moment:
            known_at = due_at
        elif outcome and status == Status.MISSING and assignment and not due_at:
            known_at = outcome.known_at
        else:
            continue
        done.append(Said(learner, status in FINISHED, known_at, 1))
        late.append(Said(learner, status == Status.LATE, known_at))
        missed.append(Said(learner, status not in FINISHED, known_at))
    for key, name, kind, said in (
        (facts.HOMEWORK_DONE, _("Homework done"), Kind.TALLY, done),
        (facts.HOMEWORK_LATE, _("Homework late"), Kind.COUNT, late),
        (facts.HOMEWORK_MISSED, _("Homework missed"), Kind.COUNT, missed),
    ):
        yield Measure(key, name, _("Homework"), kind, more_is_better=said is done, is_shown_to_students=True), said
