"""The test of a programme's estimates, as its page shows it."""

from itertools import groupby
from math import hypot, sqrt
from typing import Any

from django.utils.translation import gettext as _

from curricula.estimates import Accuracy, Method, Validation
from curricula.models.forecasts import METHOD_NAMES
from curricula.queries.estimate_wording import Figures

# The verdict is about a student with so many terms' grades, or as near to that as could be tested.
VERDICT_TERMS = 2


def worded_test(stored: dict[str, Any], figures: Figures) -> dict[str, Any]:
    found = Validation.from_json(stored)
    stages = {terms: list(each) for terms, each in groupby(found.accuracies, key=lambda each: each.terms_known)}
    terms = max(each for each in stages if each <= VERDICT_TERMS)
    best = min(stages[terms], key=lambda each: each.error)
    mean = next(each for each in stages[terms] if each.method == Method.MEAN)
    return {
        "students": found.students,
        "tested": found.tested,
        "is_one_by_one": found.is_one_by_one,
        "lonely": round(100 * found.lonely),
        "verdict": _verdict(best, mean),
        "verdict_terms": terms,
        "best": _row(best, figures),
        "mean": _row(mean, figures),
        "stages": [(terms, each[-1].students, [_row(one, figures) for one in each]) for terms, each in stages.items()],
        "without_lonely": [_row(each, figures) for each in found.without_lonely],
    }


def _verdict(best: Accuracy, mean: Accuracy) -> str:
    """The standard error takes the two as independent, which errs on the side of caution."""
    noise = 2 * hypot(best.spread / sqrt(best.students), mean.spread / sqrt(mean.students))
    if mean.error - best.error > noise:
        return _("“%(method)s” does clearly better than the plain mean") % {"method": METHOD_NAMES[best.method]}
    return _("No method does clearly better than the plain mean yet")


def _row(accuracy: Accuracy, figures: Figures) -> dict[str, Any]:
    return {
        "name": METHOD_NAMES[accuracy.method],
        "error": figures.points(accuracy.error),
        "spread": figures.points(accuracy.spread),
        "held": round(100 * accuracy.in_range),
    }
