"""What the worker stores for the model's page: who it learnt from, what was left out, and errors by group."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from django.utils.translation import gettext as _
from scipy.stats import binomtest

from eduadapt.portraits.facts import CATEGORIES, GROUP, Column, Measure
from eduadapt.portraits.models import Forecast
from eduadapt.portraits.models.warning import AT_RISK_UNDER
from eduadapt.portraits.prediction import SMALLEST_GROUP, Cell, error_rates
from eduadapt.portraits.queries.cohorts import TrainingSet
from eduadapt.portraits.wording import word_measure, word_value


def summary_of(forecast: Forecast, training: TrainingSet, held_out: list[float | None]) -> dict[str, Any]:
    in_time = _measures([column for cohort in training.cohorts for column in cohort.columns])
    later = _measures([column for cohort in training.cohorts for column in cohort.later])
    ours = _measures(training.this_class.columns)
    past, held = later | in_time, [cohort.known() for cohort in training.cohorts if cohort.with_outcome]
    sensitive = {key for each in (in_time, later, ours) for key, measure in each.items() if measure.is_sensitive}
    usable = {key: measure for key, measure in in_time.items() if training.is_trial or key in ours}
    reasons = {
        "sensitive": () if forecast.uses_sensitive else sensitive,
        "far": training.far,
        "restated": {key for key in usable if usable[key].restates or all(key in each for each in held)},
        "not_in_all": usable,
        "not_in_class": in_time,
        "later": later,
        "not_in_past": ours,
    }
    unused: dict[str, list[str]] = {why: [] for why in reasons}
    for key, measure in (past | ours).items():
        if key not in training.measures and key != GROUP:
            unused[next(why for why, keys in reasons.items() if key in keys)].append(word_measure(measure))
    splits = [measure for key, measure in past.items() if key == GROUP or key in sensitive]
    return {
        "week": None if training.day is None else training.day // 7 + 1,
        "names": {key: word_measure(ours.get(key, measure)) for key, measure in training.measures.items()},
        "unused": unused,
        "cohorts": [
            {
                "name": cohort.name,
                "students": len(cohort.with_outcome),
                "no_outcome": cohort.passed.count(None) + cohort.withdrawn - cohort.repeats,
                "early": len(cohort.early),
                "repeats": cohort.repeats,
                "problem": cohort.problem,
            }
            for cohort in training.cohorts
        ],
        "errors": list(_errors(training, splits, held_out)) if held_out else [],
    }


def _measures(columns: list[Column]) -> dict[str, Measure]:
    return {column.measure.key: column.measure for column in columns}


def _errors(training: TrainingSet, splits: list[Measure], held_out: list[float | None]) -> Iterator[dict[str, Any]]:
    passed = training.passed
    everyone: list[str | None] = [_("Everyone")] * len(passed)
    by_measure = [(each.name, _groups(each, training.cells(each.key, later_too=True))) for each in splits]
    for name, groups in [("", everyone), *by_measure]:
        for rates in error_rates(held_out, passed, groups, AT_RISK_UNDER):
            if rates.students >= SMALLEST_GROUP:
                yield {
                    "name": f"{name}: {rates.group}" if name else rates.group,
                    "rates": [
                        _rate(rates.missed, rates.failed, is_higher=rates.missed_more),
                        _rate(rates.false_alarms, rates.passed, is_higher=rates.alarmed_more),
                    ],
                }


def _rate(errors: int, students: int, *, is_higher: bool) -> dict[str, Any] | None:
    if students < SMALLEST_GROUP:
        return None
    low, high = map(float, binomtest(errors, students).proportion_ci(method="wilson"))
    return {"errors": errors, "students": students, "low": low, "high": high, "is_higher": is_higher}


def _groups(measure: Measure, cells: list[Cell]) -> list[str | None]:
    """A number, such as an age, is split at its median."""
    numbers = [cell for cell in cells if isinstance(cell, float | int)]
    if measure.kind in CATEGORIES or len(set(numbers)) <= 2:
        words = {cell: word_value(measure, cell) for cell in set(cells) if cell is not None}
        return [None if cell is None else words[cell] for cell in cells]
    middle = median(numbers)
    low, high = (
        words % {"value": word_value(measure, middle)} for words in (_("up to %(value)s"), _("over %(value)s"))
    )
    return [(high if cell > middle else low) if isinstance(cell, float | int) else None for cell in cells]
