"""Correct the mixed model, and set its ranges and chances, by how it did on students whom it had not seen."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from curricula.estimates.effects import Effects
from curricula.estimates.forecast import Forecast, Prior
from curricula.estimates.history import History, Sheet, folds
from curricula.estimates.records import REACH, SMALLEST_GROUP, TAIL, Floats, Indices, Mask, Outcome, Progress, Status
from curricula.estimates.regression import fit_logistic, fit_quantile

ENOUGH_STUDENTS = 4000
# As if so many more forecasts had needed no correction. The light one is for the level and slope of the forecast.
LIGHT_PENALTY, HEAVY_PENALTY, RANGE_PENALTY = 20, 300, 10


@dataclass(frozen=True)
class Correction:
    """Quantile regressions of the error in the planned subjects' GPA, in the model's standard deviations."""

    bounds: Floats  # (2, features): a plan unlike any in the history is treated like the nearest
    mean: Floats
    spread: Floats
    centre: Floats
    ends: Floats  # (2, the range's features)

    @classmethod
    def learn(cls, features: Floats, newness: Floats, errors: Floats, importance: Floats) -> Self:
        bounds = np.quantile(features, [0.005, 0.995], axis=0)
        mean, spread = features.mean(0), features.std(0).clip(0.02)
        wide, narrow = _designs((features.clip(*bounds) - mean) / spread, newness)
        penalties = np.tile([LIGHT_PENALTY] * 2 + [HEAVY_PENALTY] * (len(mean) - 1), 2)
        centre = fit_quantile(
            wide, errors, 0.5, penalties=penalties, importance=importance / importance.mean(), smoothing=0.5
        )
        left, alike, penalties = errors - wide @ centre, np.ones(len(errors)), np.full(narrow.shape[1], RANGE_PENALTY)
        ends = [
            fit_quantile(narrow, left - reach, share, penalties=penalties, importance=alike, smoothing=0.05)
            for reach, share in ((-REACH, TAIL), (REACH, 1 - TAIL))
        ]
        return cls(bounds, mean, spread, centre, np.array(ends))

    def offsets(self, features: Floats, newness: float) -> Floats:
        """Those of the estimate and of the ends of its range, as (3, cases)."""
        features = (features.clip(*self.bounds) - self.mean) / self.spread
        wide, narrow = _designs(features, np.full(len(features), newness))
        centre, (low, high) = wide @ self.centre, self.ends @ narrow.T
        return np.array([centre, centre + np.minimum(low - REACH, -0.3), centre + np.maximum(high + REACH, 0.3)])


def _designs(features: Floats, newness: Floats) -> tuple[Floats, Floats]:
    """The features of the centre, and the fewer of the range. Their weights may change as grades come in."""
    base = np.column_stack([np.ones(len(features)), features])
    changing = base * (2 * newness[:, None] - 1)
    return np.hstack([base, changing]), np.hstack([base[:, :2], changing[:, :2]])


@dataclass(frozen=True)
class PersonalModel:
    students: int
    effects: Effects
    before_grades: Correction
    after_grades: Correction | None  # None if nobody has studied for a second term
    # Weights of logistic regressions; None where too few failed, or left, to tell.
    failing: Floats | None
    finishing: Floats | None

    @classmethod
    def learn(cls, history: History, progress: Progress) -> Self:
        """From a history of graded entries."""
        found: dict[str, list[Floats]] = defaultdict(list)
        splits = folds(history.present, ENOUGH_STUDENTS)
        for done, (left_out, tested) in enumerate(splits, start=1):
            effects = Effects.learn(history.where(~np.isin(history.student, left_out)))
            for case in _cases(effects, history.of_students(tested)):
                for name, values in case.items():
                    found[name].append(values)
            progress(done / (len(splits) + 1))
        cases = {name: np.concatenate(values) for name, values in found.items()}
        started, errors = cases["newness"] < 1, ("newness", "error", "importance")
        failers = len(np.unique(history.student[history.outcome == Outcome.FAILED]))
        ended = np.bincount(history.status[history.present], minlength=len(Status))[[Status.GRADUATED, Status.LEFT]]
        return cls(
            len(history.present),
            Effects.learn(history),
            Correction.learn(*(cases[name][~started] for name in ("before", *errors))),
            Correction.learn(*(cases[name][started] for name in ("after", *errors))) if started.any() else None,
            fit_logistic(cases["failing"], cases["failed"] > 0, 1.5) if failers >= SMALLEST_GROUP else None,
            fit_logistic(cases["finishing"], cases["finished"] > 0, 1) if ended.min() >= SMALLEST_GROUP else None,
        )

    def corrected(self, forecast: Forecast) -> Floats:
        """The planned subjects' GPA and the ends of its range, as (3, variants), for one student."""
        started = bool(forecast.known.any())
        offsets = np.array([[0], [-REACH], [REACH]])
        if correction := self.after_grades if started else self.before_grades:
            offsets = correction.offsets(forecast.correcting_features(started=started)[0], forecast.newness[0])
        return np.asarray(forecast.rest + offsets * forecast.rest_deviation)


def _cases(effects: Effects, history: History) -> Iterator[dict[str, Floats]]:
    """Forecasts from several points in each student's studies, beside what happened."""
    groups, retake = effects.groups.find(history.codes), history.grading.retake
    for sheet in history.sheets():
        prior, final = Prior.of(effects, sheet, groups, history.profiles[sheet.students]), sheet.gpa(retake)
        status = history.status[sheet.students]
        for turn, (known, reached) in enumerate(_cuts(sheet)):
            forecast = Forecast(prior, known, sheet.real[:, None], retake)
            some = forecast.open[:, 0] > 0
            share, deviation = forecast.open[some, 0], forecast.rest_deviation[some, 0]
            rest = (final - forecast.banked[:, 0])[some] / share
            # Each entry is used about once, which keeps the regression small.
            sampled = forecast.planned[:, 0] & (np.arange(known.shape[1]) % 3 == turn % 3)
            former = reached & (status != Status.STUDYING)
            yield {
                "before": forecast.correcting_features(started=False)[some, 0],
                "after": forecast.correcting_features(started=True)[some, 0],
                "newness": forecast.newness[some],
                "error": (rest - forecast.rest[some, 0]) / deviation,
                "importance": share * deviation,
                "failing": forecast.failing_features()[sampled],
                "failed": (sheet.outcome[sampled] == Outcome.FAILED).astype(float),
                "finishing": forecast.finishing_features()[former],
                "finished": (status[former] == Status.GRADUATED).astype(float),
            }


def _cuts(sheet: Sheet) -> Iterator[tuple[Mask, Mask]]:
    """The entries known after 0, 1, 2, 3 or 4, and 5 to 8 terms, and who studied for so long."""
    turn: Indices = sheet.students[:, None]
    for terms in (0 * turn, 0 * turn + 1, 0 * turn + 2, 3 + turn % 2, 5 + turn % 4):
        yield sheet.real & (sheet.term <= terms) & (terms > 0), sheet.term.max(1) >= terms[:, 0]
