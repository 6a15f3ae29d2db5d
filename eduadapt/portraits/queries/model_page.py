"""A model's report as its page shows it: with the facts' names, and drawn."""

from dataclasses import dataclass
from math import ceil, exp
from typing import Any

from django.utils.translation import gettext as _

from eduadapt.drawing import Series, line_chart, range_bar
from eduadapt.portraits.models import PassModel
from eduadapt.portraits.prediction import Report, Why
from eduadapt.portraits.prediction.report import Weight
from eduadapt.portraits.queries.forecasts import METHODS

MOST_LISTED = 12
LEAST_LOSS = 0.0005
ROC_ROWS = (0.05, 0.1, 0.2, 0.3, 0.5)
# Under this AUC, no history that a teacher could gather would be likely to show more than chance.
LEAST_PROMISE = 0.55


@dataclass(frozen=True)
class Odds:
    """A logistic weight, as the factor by which it changes the odds of passing."""

    name: str
    weight: float
    times: float


def report_context(model: PassModel) -> dict[str, Any]:
    if not model.report:
        return {}
    report, names = Report.from_json(model.report), model.summary["names"]
    roc = [(100 * point.false_alarms, point.caught) for point in report.roc]
    calibration = [(100 * each.predicted, each.passed) for each in report.calibration]
    diagonal, model_name = [(0.0, 0.0), (100.0, 1.0)], _("This model")
    return {
        "report": report,
        "more_students": _more_students(report),
        "comparison": [
            (METHODS[each.method], each, range_bar(each.auc, each.low, each.high, title=_("AUC"), target=0.5))
            for each in report.comparison or [report.quality]
        ],
        "roc_chart": line_chart(
            [Series(model_name, roc), Series(_("Guessing"), diagonal)],
            title=_("ROC chart"),
            x_label=_("Flagged, of those who passed (%)"),
            y_label=_("Flagged, of those who failed"),
        ),
        "roc_rows": [
            (most, max((point.caught for point in report.roc if point.false_alarms <= most), default=0))
            for most in ROC_ROWS
        ],
        "calibration_chart": line_chart(
            [Series(model_name, calibration), Series(_("Perfect"), diagonal)],
            title=_("Calibration chart"),
            x_label=_("Predicted chance of passing (%)"),
            y_label=_("Really passed"),
        ),
        "importance": [
            (names[each.column], 100 * each.value)
            for each in report.importance[:MOST_LISTED]
            if each.value >= LEAST_LOSS
        ],
        "splits": [(names[each.column], each.value) for each in report.splits[:MOST_LISTED]],
        "weights": [_odds(names[each.column], each) for each in report.weights[:MOST_LISTED]],
        "used": sorted((names[key] for key in report.columns), key=str.casefold),
        "giveaways": [names[each.column] for each in report.left_out if each.why == Why.GIVEAWAY],
        "uninformative": [names[each.column] for each in report.left_out if each.why != Why.GIVEAWAY],
    }


def _odds(name: str, weight: Weight) -> Odds:
    words = name if weight.level is None else f"{name}: {weight.level or _('not known')}"
    return Odds(words, weight.weight, exp(min(weight.weight, 20)))


def _more_students(report: Report) -> int | None:
    """Roughly how many more would lift the range clear of chance, as it narrows with the root of their number."""
    quality = report.quality
    if quality.auc < LEAST_PROMISE:
        return None
    more = report.students * (((quality.auc - quality.low) / (quality.auc - 0.5)) ** 2 - 1)
    return 10 * max(ceil(more / 10), 1)
