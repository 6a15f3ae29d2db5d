"""The default estimate. No figure here rests on fewer than five other people, so students may see them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from curricula.estimates.calibration import PersonalModel
from curricula.estimates.effects import workload
from curricula.estimates.forecast import Forecast, Prior
from curricula.estimates.history import History
from curricula.estimates.records import (
    REACH,
    Entry,
    Floats,
    Gain,
    NoEstimateError,
    Outcome,
    Profile,
    Reason,
    Retake,
    Transcript,
)
from curricula.estimates.regression import logistic
from curricula.estimates.subjects import SUBJECT
from curricula.estimates.training import Models

# A subject is called risky from this chance of failing.
RISKY = 0.1


@dataclass(frozen=True)
class SubjectOutlook:
    term: int
    subject: str
    points: float  # expected; where the best attempt counts, of the one that will count
    failing: float | None  # the chance; None if the history has too few failures to tell
    students: int  # who have a grade in it; 0 if too few do, and it is judged by its field


@dataclass(frozen=True)
class TermOutlook:
    term: int
    credits: float  # of its graded subjects
    gpa: float
    overloaded: bool  # more work than nine in ten terms of the history, hard subjects weighing more


@dataclass(frozen=True)
class PersonalEstimate:
    gpa: float  # the final one, as likely to be beaten as missed
    low: float  # an 80% range
    high: float
    # The evidence.
    students: int  # in the history
    own_grades: int
    familiar: float  # the share of planned credits in subjects that enough students have taken
    # What is planned, in order of term.
    subjects: list[SubjectOutlook]
    terms: list[TermOutlook]
    finishing: float | None  # the chance, from the record so far; None unless enough graduated and enough left

    @property
    def riskiest(self) -> list[SubjectOutlook]:
        """Those with a chance of failing worth a warning, the highest first."""
        risky = [each for each in self.subjects if (each.failing or 0) >= RISKY]
        return sorted(risky, key=lambda each: -(each.failing or 0))


class Change(NamedTuple):
    """Planned entries to take out of a plan, and others to put in. A move does both."""

    removed: Sequence[Entry] = ()
    added: Sequence[Entry] = ()


def estimate_personal(
    models: Models, plan: Sequence[Entry], profile: Profile | None = None, retake: Retake | None = None
) -> PersonalEstimate:
    """`retake` is the student's rule, if it is not the history's. Raises `NoEstimateError`."""
    model, forecast, codes = _forecast(models, plan, [], profile, retake)
    rest, gpa = _corrected(models, model, forecast)
    sheet, planned, member = forecast.prior.sheet, forecast.planned[0, 0], forecast.prior.member[:, 0]
    terms, credits = sheet.term[0], sheet.credits[0]
    # The subjects share the correction, so that they add up to the estimate.
    shift = (rest[0, 0] - forecast.rest[0, 0]) * forecast.slope[0]
    shift *= forecast.open[0, 0] / max(forecast.shares[0, 0] @ forecast.slope[0], 1e-9)
    points = (forecast.expected[0, 0] + shift).clip(models.grading.lowest, models.grading.highest)
    points = np.where(planned, points, forecast.points[0])
    failing = None if model.failing is None else logistic(forecast.failing_features()[0] @ model.failing)
    students, work = model.effects.students[member[SUBJECT]], workload(credits, model.effects.ease[member].sum(0))
    subjects = [
        SubjectOutlook(
            int(terms[each]),
            codes[sheet.subject[0, each]],
            float(points[each]),
            None if failing is None else float(failing[each]),
            int(students[each]),
        )
        for each in np.flatnonzero(planned)
    ]
    planned_terms = np.unique(terms[planned])
    totals = (planned_terms[:, None] == terms) @ np.column_stack([credits, credits * points, work])
    return PersonalEstimate(
        gpa=float(gpa[0, 0]),
        low=float(gpa[1, 0]),
        high=float(gpa[2, 0]),
        students=model.students,
        own_grades=int(forecast.known.sum()),
        familiar=float(credits[planned & (students > 0)].sum() / credits[planned].sum()) if subjects else 1,
        subjects=subjects,
        terms=[
            TermOutlook(term, load, earned / load, effort > model.effects.heavy_work * 1.001)
            for term, (load, earned, effort) in zip(planned_terms.tolist(), totals.tolist(), strict=True)
        ],
        finishing=None
        if model.finishing is None
        else float(logistic(forecast.finishing_features() @ model.finishing)[0]),
    )


def score_changes(
    models: Models,
    plan: Sequence[Entry],
    changes: Sequence[Change],
    profile: Profile | None = None,
    retake: Retake | None = None,
) -> list[Gain]:
    """How each change, on its own, would move the estimate. Raises `NoEstimateError`.

    Before a student's first grade, their estimate also reads their ability from their choices. Choosing otherwise
    would not change that ability, so a change counts only the subjects themselves, and the estimate may move otherwise.
    """
    model, forecast, _ = _forecast(models, plan, changes, profile, retake)
    plain = forecast.banked + forecast.open * forecast.rest
    gpa = (_corrected(models, model, forecast)[1] if forecast.known.any() else plain)[0]
    moved = (forecast.shares - forecast.shares[:, :1]) * forecast.slope[:, None]
    change, error = gpa - gpa[0], np.sqrt(forecast.variance_of(moved)[0])
    # The best of many changes looks good by chance alone, by up to about so many standard errors.
    noise, reach = max(REACH, np.sqrt(2 * np.log(max(len(changes), 1)))) * error, REACH * error
    worthwhile = change > np.maximum(noise, models.grading.smallest_gain)
    columns = (each[1:].tolist() for each in (change, change - reach, change + reach, worthwhile))
    return [Gain(*values) for values in zip(*columns, strict=True)]


def _forecast(
    models: Models, plan: Sequence[Entry], changes: Sequence[Change], profile: Profile | None, retake: Retake | None
) -> tuple[PersonalModel, Forecast, list[str]]:
    """One sheet holds every entry of every variant. The first variant is the plan as it is."""
    if models.personal is None:
        raise NoEstimateError(Reason.TOO_FEW_STUDENTS)
    added = dict.fromkeys(entry for change in changes for entry in change.added)
    # In the order that a history keeps, so that positions here are positions in the sheet.
    listed = [(entry, True) for entry in plan if entry.counts] + [(entry, False) for entry in added if entry.counts]
    listed.sort(key=lambda each: each[0][:2])
    if not any(is_in_plan for _, is_in_plan in listed):
        raise NoEstimateError(Reason.NOTHING_GRADED)
    position = {each: column for column, each in enumerate(listed) if each[0].outcome == Outcome.PLANNED}
    taken = np.tile([is_in_plan for _, is_in_plan in listed], (len(changes) + 1, 1))
    for variant, change in zip(taken[1:], changes, strict=True):
        for entries, is_in_plan in ((change.removed, True), (change.added, False)):
            for entry in entries:
                if (entry, is_in_plan) in position:
                    variant[position[entry, is_in_plan]] = not is_in_plan

    history = History.of([Transcript([entry for entry, _ in listed], profile=profile)], models.grading)
    sheet, effects = next(history.sheets()), models.personal.effects
    prior = Prior.of(effects, sheet, effects.groups.find(history.codes), history.profiles)
    known = (sheet.outcome != Outcome.PLANNED) & taken[0]
    return models.personal, Forecast(prior, known, taken[None], retake or models.grading.retake), history.codes


def _corrected(models: Models, model: PersonalModel, forecast: Forecast) -> tuple[Floats, Floats]:
    """The GPA of the planned subjects, and the final one. Each is (estimate and the ends of its range, variants)."""
    rest = model.corrected(forecast).clip(models.grading.lowest, models.grading.highest)
    return rest, forecast.banked + forecast.open * rest
