"""A report as rows for a spreadsheet."""

import math
from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import blanks_of, points_of
from assessment.queries.labels import labels_of
from assessment.queries.report import Entry, Report
from assessment.queries.sheets import sheet_of
from assessment.routing.estimates import Share
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.students import student_numbers

Row = Sequence[object]

# Untranslated, so that an export reads back as an upload whatever the site's language.
STUDENT_COLUMNS = ["Student", "Student number", "Group", "Status"]
ATTEMPT_COLUMNS = [
    *("Band", "Sure", "Score", "Score low", "Score high", "Out of", "Exact", "Late"),
    *("Questions asked", "Minutes", "Started", "Finished", "Taken as"),
]
NOT_ASKED, BLANK = "not asked", "blank"


def report_sheets(report: Report) -> dict[str, Iterable[Row]]:
    shares = [_("Class share"), _("Low"), _("High"), _("Answers")]
    return {
        _("Students"): _students(report),
        _("Topics"): [
            [_("Topic"), _("Target"), *shares],
            *([line.topic.name, line.target, *_share(line.share)] for line in report.topics),
        ],
        _("Questions"): [
            [_("Question"), _("Text"), _("Points"), *shares],
            *([line.label, line.item.summary, line.item.points, *_share(line.share)] for line in report.questions),
        ],
    }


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


def _students(report: Report) -> Iterator[Row]:
    yield STUDENT_COLUMNS + ATTEMPT_COLUMNS + report.labels
    attempts = [entry.attempt for entry in report.entries if entry.attempt]
    cells = zip(points_of(attempts, report.sheet).tolist(), blanks_of(attempts, report.sheet), strict=True)
    for entry in report.entries:
        row: list[object] = [entry.name, entry.number, entry.group, entry.status]
        if entry.attempt:
            points, blanks = next(cells)
            row += _outcome(entry, entry.attempt)
            row += [
                BLANK if index in blanks else NOT_ASKED if math.isnan(earned) else round(earned, 4)
                for index, earned in enumerate(points)
            ]
        yield row + [None] * (len(STUDENT_COLUMNS) + len(ATTEMPT_COLUMNS) + len(report.labels) - len(row))


def _outcome(entry: Entry, attempt: Attempt) -> Row:
    flags = [_("yes") if flag else _("no") for flag in (attempt.is_exact, attempt.is_late)]
    times = [_rounded(attempt.seconds / 60, 1), attempt.started_at, attempt.finished_at]
    # Rounded down, so that only a certain band shows as 1.
    sure = None if attempt.confidence is None else math.floor(attempt.confidence * 100 + 1e-9) / 100
    return [
        entry.band,
        sure,
        *map(_rounded, (attempt.score, attempt.low, attempt.high, entry.out_of)),
        *(flags if entry.is_placed else [None, None]),
        len(attempt.answers),
        *([None] * len(times) if attempt.upload_id else times),
        attempt.get_taken_as_display(),
    ]
