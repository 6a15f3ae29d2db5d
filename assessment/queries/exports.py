"""A report as rows for a spreadsheet."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.utils.translation import gettext as _

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_in, counting
from assessment.queries.exported_answers import AnswerColumns
from assessment.queries.labels import labels_of
from assessment.queries.report import PAST_STUDENTS, Entry, Report
from assessment.queries.sheets import sheet_of
from assessment.routing.estimates import Share
from eduadapt.admission.numbers import whole_number
from eduadapt.bulk_reading import read_instances
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.students import student_numbers

Row = Sequence[object]

# Untranslated, so that an export reads back as an upload whatever the site's language.
STUDENT_COLUMNS = ["Student", "Student number", "Group", "Status", "Withdrawn"]
ATTEMPT_COLUMNS = [
    *("Attempt", "Counts", "Practice", "Band", "Sure", "Score", "Score low", "Score high", "Out of", "Exact", "Late"),
    *("Questions asked", "Minutes", "Started", "Finished", "Skipped", "On trial", "Taken as"),
]
STUDENTS_AT_ONCE = 200


def report_sheets(report: Report) -> dict[str, Iterable[Row]]:
    """Each sheet is worked out only when it is read."""
    return {_("Attempts"): _attempts(report), _("Topics"): _topics(report), _("Questions"): _questions(report)}


def _share_headings() -> Row:
    return [_("Class share"), _("Low"), _("High"), _("Answers")]


def _topics(report: Report) -> Iterator[Row]:
    yield [_("Topic"), _("Target"), *_share_headings()]
    yield from ([line.topic.name, line.target, *_share(line.share)] for line in report.topics)


def _questions(report: Report) -> Iterator[Row]:
    yield [_("Question"), _("Text"), _("Points"), *_share_headings()]
    yield from ([line.label, line.item.summary, line.item.points, *_share(line.share)] for line in report.questions)


def empty_table(quiz: Quiz) -> list[Row]:
    """The enrolled students against the quiz's questions, for a teacher to fill in and upload."""
    course = quiz.activity.course
    numbers, enrolled = student_numbers(course), course.enrolments.filter(status=Enrolment.Status.ACTIVE)
    students = enrolled.order_by("group__name", "learner__name").values_list("learner", "learner__name")
    header = STUDENT_COLUMNS[:2] + labels_of(sheet_of(quiz.version_id))
    return [header, *([name, numbers.get(learner)] for learner, name in students)]


def _rounded(value: float | None, places: int = 2) -> float | None:
    return None if value is None or math.isnan(value) else round(float(value), places)


def _share(share: Share) -> Row:
    return [*(_rounded(value, 3) for value in (share.value, share.low, share.high)), share.answers]


def _attempts(report: Report) -> Iterator[Row]:
    standing = Attempt.objects.standing().filter(quiz=report.quiz)
    columns = AnswerColumns(report.sheet, standing.values_list("version", flat=True).distinct())
    yield STUDENT_COLUMNS + ATTEMPT_COLUMNS + columns.headings
    numbers, is_past = student_numbers(report.quiz.activity.course), report.selection == PAST_STUDENTS
    yield from _rows(report.quiz, report.entries, {} if is_past else numbers, columns, is_withdrawn=False)
    yield from _rows(report.quiz, _withdrawn(report), numbers, columns, is_withdrawn=True)


def _withdrawn(report: Report) -> list[Entry]:
    """The report leaves out those who left the course, but their attempts are still part of the record."""
    quiz, course = report.quiz, report.quiz.activity.course
    left = course.enrolments.exclude(status=Enrolment.Status.ACTIVE).select_related("learner", "group")
    if (group_id := whole_number(report.selection)) is not None:
        left = left.filter(group=group_id)
    # With nobody else to show, the report falls back on past students, and no other export can be chosen.
    elif report.selection == PAST_STUDENTS and Report(quiz).selection != PAST_STUDENTS:
        return []
    theirs = {"learner__in": left.values("learner")}
    attempts = counting(quiz.attempts.standing().filter(**theirs).without_answers(), quiz.counted)
    attempts |= counting(attempts_in(quiz).filter(**theirs).without_answers(), quiz.counted)
    return [
        Entry(each.learner_id, each.name, attempts[each.learner_id], each.group.name if each.group else "")
        for each in left.order_by("group__name", "learner__name")
        if each.learner_id in attempts
    ]


def _rows(
    quiz: Quiz, students: list[Entry], numbers: dict[UUID, str], columns: AnswerColumns, *, is_withdrawn: bool
) -> Iterator[Row]:
    standing = Attempt.objects.standing().filter(quiz=quiz)
    taken_as = {value: str(label) for value, label in Attempt.TakenAs.choices}
    dated = set(quiz.uploads.filter(is_dated=True).values_list("pk", flat=True))
    for start in range(0, len(students), STUDENTS_AT_ONCE):
        entries = students[start : start + STUDENTS_AT_ONCE]
        attempts: dict[UUID, list[Attempt]] = defaultdict(list)
        learners = [entry.learner_id for entry in entries]
        for attempt in read_instances(standing.filter(learner__in=learners).order_by("started_at", "pk")):
            attempts[attempt.learner_id].append(attempt)
        for entry in entries:
            student = [entry.name, numbers.get(entry.learner_id, ""), entry.group]
            if not attempts[entry.learner_id]:
                yield [*student, entry.status, is_withdrawn, *[None] * len(ATTEMPT_COLUMNS + columns.headings)]
                continue
            for number, attempt in enumerate(attempts[entry.learner_id], start=1):
                own = replace(entry, attempt=attempt)
                counts = attempt == entry.attempt and (own.is_placed or attempt.awaits_marks)
                counts &= not attempt.is_practice or quiz.purpose == Quiz.Purpose.PRACTICE
                yield [
                    *student,
                    own.status,
                    is_withdrawn,
                    number,
                    counts,
                    attempt.is_practice,
                    *_outcome(own, attempt),
                    *_times(attempt, is_dated=attempt.upload_id in dated),
                    *columns.skipped_and_on_trial(attempt),
                    taken_as[attempt.taken_as],
                    *columns.cells(attempt),
                ]


def _outcome(entry: Entry, attempt: Attempt) -> Row:
    # Rounded down, so that only a certain band shows as 1.
    sure = None if attempt.confidence is None else math.floor(attempt.confidence * 100 + 1e-9) / 100
    return [
        entry.band,
        sure,
        *map(_rounded, (attempt.score, attempt.low, attempt.high, entry.out_of)),
        *([attempt.is_exact, attempt.is_late] if entry.is_placed else [None, None]),
        attempt.marked + len(attempt.unmarked),
    ]


def _times(attempt: Attempt, *, is_dated: bool) -> Row:
    if attempt.upload_id is None:
        return [_rounded(attempt.seconds / 60, 1), attempt.started_at, attempt.finished_at]
    return [None, attempt.started_at, attempt.finished_at] if is_dated else [None] * 3
