"""The answers that an item analysis may use without bias, restated on the quiz's current questions."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np

from assessment.analysis.answers import Answers, Picks
from assessment.models import Attempt
from assessment.models.attempts import AttemptQuerySet
from assessment.queries.items import Item
from assessment.queries.marking import can_mark_for, reads_alike
from assessment.queries.sheets import Sheet, sheet_of
from eduadapt.bulk_reading import read_values


class Use(Enum):
    """What became of an attempt."""

    FULL = auto()
    UPLOADED = auto()
    TRIALS_ONLY = auto()
    ADAPTIVE = auto()
    PRACTICE = auto()
    REPEAT = auto()
    UNFINISHED = auto()
    UNMARKED = auto()
    OTHER_QUESTIONS = auto()


class _Row(NamedTuple):
    learner: UUID
    version: UUID
    taken_as: str
    is_practice: bool
    finished_at: object
    score: float | None
    points: list[float | None]
    trial_points: list[float | None]
    given: list[Any]
    blanks: list[int]
    lapsed: list[int]
    unmarked: list[int]
    by_hand: list[int]

    @property
    def is_routed(self) -> bool:
        """A random check starts adaptively, so one that ran out of time holds only questions chosen to suit."""
        if self.taken_as == Attempt.TakenAs.CHECK:
            return bool(self.lapsed) or None in self.points
        return self.taken_as not in Attempt.UNBIASED


def fair_answers(attempts: AttemptQuerySet, sheet: Sheet) -> tuple[Answers, Counter[Use]]:
    rows, uses = _first_attempts(attempts)
    shape = (len(rows), len(sheet.askable))
    points = np.full(shape, np.nan)
    picks = {index: _no_picks(item, len(rows)) for index, item in enumerate(sheet.askable) if options_of(item)}
    by_version: dict[UUID, list[int]] = {}
    for place, row in enumerate(rows):
        by_version.setdefault(row.version, []).append(place)
    for version, places in by_version.items():
        _fill(points, picks, np.array(places), [rows[place] for place in places], sheet_of(version), sheet)

    estimates = {}
    for place, (row, is_empty) in enumerate(zip(rows, np.isnan(points).all(axis=1), strict=True)):
        if row.is_routed:
            uses[Use.ADAPTIVE if is_empty else Use.TRIALS_ONLY] += 1
            estimates[place] = np.nan if row.score is None else row.score / (sheet_of(row.version).total or 1)
        elif is_empty:
            uses[Use.OTHER_QUESTIONS] += 1
        else:
            uses[Use.UPLOADED if row.taken_as == Attempt.TakenAs.UPLOADED else Use.FULL] += 1
    maxima = np.array([item.points for item in sheet.askable], dtype=float)
    return Answers(points, maxima, len(sheet.trials), picks, sheet.draws, estimates), uses


def options_of(item: Item) -> list[str]:
    return item.type.options(item.content) if item.has_type else []


def _first_attempts(attempts: AttemptQuerySet) -> tuple[list[_Row], Counter[Use]]:
    """Return each learner's first attempt if it is finished and marked, and a tally of the rest."""
    rows, uses, seen = [], Counter[Use](), set()
    for row in map(_Row._make, read_values(attempts.order_by("started_at", "finished_at", "pk"), *_Row._fields)):
        if row.is_practice:
            uses[Use.PRACTICE] += 1
            continue
        if row.learner in seen:
            uses[Use.REPEAT] += 1
        elif row.unmarked:
            uses[Use.UNMARKED] += 1
        elif row.finished_at is None:
            uses[Use.UNFINISHED] += 1
        else:
            rows.append(row)
        seen.add(row.learner)
    return rows, uses


def _no_picks(item: Item, students: int) -> Picks:
    credits = item.key.data["credits"]
    ticked, known = np.zeros((students, len(credits)), dtype=bool), np.zeros(students, dtype=bool)
    return Picks(ticked, known, credits, is_single=item.key.version.kind != "multiple")


def _fill(
    points: np.ndarray, picks: dict[int, Picks], places: np.ndarray, rows: Sequence[_Row], source: Sheet, sheet: Sheet
) -> None:
    """Write the attempts that were made on one version into their places."""
    width = len(source.askable)
    # An uploaded row may stop before the questions on trial, and may hold no responses.
    earned = np.array([_padded(row.points + row.trial_points, width) for row in rows], dtype=float)
    responses = list(zip(*(_padded(row.given, width) for row in rows), strict=True))
    blank = np.zeros(earned.shape, dtype=bool)
    for at, row in enumerate(rows):
        if row.is_routed:
            # Only the questions on trial were given by chance. The others were chosen to suit the student.
            earned[at, : len(source.items)] = np.nan
        if row.lapsed:
            earned[at, row.lapsed] = np.nan
        if row.blanks and row.given:
            blank[at, row.blanks] = True

    column_of = {item.pool: column for column, item in enumerate(source.askable)}
    for index, item in enumerate(sheet.askable):
        if (column := column_of.get(item.pool)) is None:
            continue
        old, given, asked = source.askable[column], responses[column], ~np.isnan(earned[:, column])
        points[places, index] = earned[:, column] * (item.points / old.points)
        if can_mark_for(item.key, old):
            # Points from two keys would blur each other, and a key that is mended must not be flagged again.
            for at in np.flatnonzero(asked).tolist():
                if given[at] is not None and column not in rows[at].by_hand:
                    points[places[at], index] = item.points_for(given[at])
        if index in picks and reads_alike(item.key, old):
            ticked = _ticks(given, picks[index]) & asked[:, None]
            picks[index].ticked[places] = ticked
            picks[index].known[places] = ticked.any(axis=1) | (blank[:, column] & asked)


def _padded(values: list[Any], width: int) -> list[Any]:
    return values + [None] * (width - len(values))


def _ticks(responses: Sequence[Any], picks: Picks) -> np.ndarray:
    if picks.is_single:
        return np.asarray(np.array(responses, dtype=float)[:, None] == np.arange(len(picks.credits)))
    ticks = np.zeros((len(responses), len(picks.credits)), dtype=bool)
    students = [at for at, places in enumerate(responses) for _ in places or ()]
    ticks[students, [place for places in responses for place in places or ()]] = True
    return ticks
