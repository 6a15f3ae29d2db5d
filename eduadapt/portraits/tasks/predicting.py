"""Train a course's model if what it learns from has changed, and work out each student's risk."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt.jobs.running import Run
from eduadapt.portraits.facts import CATEGORIES, Column, Kind, Value
from eduadapt.portraits.models import Forecast, ImportedRow, PassModel, Risk
from eduadapt.portraits.models.warning import AT_RISK_UNDER, BORDERLINE_UNDER
from eduadapt.portraits.prediction import Options, Predictor, Report, TrainingError
from eduadapt.portraits.prediction.training import train
from eduadapt.portraits.queries.cohorts import TrainingSet, training_set
from eduadapt.portraits.queries.facts import enrolled_learners
from eduadapt.portraits.queries.pooling import Cohort
from eduadapt.portraits.queries.training_summary import summary_of
from eduadapt.portraits.wording import typical_value, word_cell, word_measure, word_typical

A_WEEK = timedelta(days=7)
MOST_REASONS = 3


def predict_passing(run: Run) -> None:
    forecast = Forecast.objects.select_related("course", "quiz").filter(course=UUID(run.subject)).first()
    if forecast is None:
        return
    now = timezone.now()
    training = training_set(forecast, now)
    model = PassModel.objects.filter(forecast=forecast).first() or PassModel(forecast=forecast)
    _learn(model, forecast, training, run)
    model.is_trial, model.predicted_at = training.is_trial, now
    model.outcome_began_at = training.this_class.outcome_began
    model.summary = summary_of(forecast, training, model.held_out)
    risks = list(_risks(model, training))
    trails = dict(model.risks.exclude(learner=None).values_list("learner", "trail")) if model.pk else {}
    for risk in risks:
        if risk.learner_id:
            _follow(risk, trails.get(risk.learner_id, []), now)
    with run.publishing():
        # If the teacher has chosen again meanwhile, another job is on its way.
        if Forecast.objects.select_for_update().filter(pk=forecast.pk, changed_at=forecast.changed_at).exists():
            model.save()
            model.risks.all().delete()
            present = _still_there(forecast, is_trial=model.is_trial)
            Risk.objects.bulk_create(
                (each for each in risks if (each.learner_id or each.past_student_id) in present), 500
            )


def _still_there(forecast: Forecast, *, is_trial: bool) -> set[int | UUID]:
    """A student may have been erased or merged during the training, or a table removed."""
    if is_trial:
        return set(ImportedRow.objects.filter(table__in=forecast.histories.all()).values_list("pk", flat=True))
    return set(enrolled_learners(forecast.course))


def _learn(model: PassModel, forecast: Forecast, training: TrainingSet, run: Run) -> None:
    inputs, passed, cohorts = training.inputs, training.passed, training.cohort_numbers
    digest = hashlib.sha256(
        json.dumps([forecast.method, forecast.options, inputs.columns, passed, cohorts]).encode()
    ).hexdigest()
    if digest == model.digest and model.report:
        return
    model.digest, model.report, model.predictor, model.held_out = digest, None, None, []
    model.problem = _lack(training)
    if model.problem:
        return
    try:
        trained = train(inputs, passed, forecast.method, Options.from_json(forecast.options), run.report, cohorts)
    except TrainingError as error:
        model.problem = error.words({key: word_measure(measure) for key, measure in training.measures.items()})
        return
    model.report, model.predictor = trained.report.to_json(), trained.predictor.to_json()
    model.held_out, model.trained_at = trained.held_out, timezone.now()


def _lack(training: TrainingSet) -> str:
    if not training.passed:
        words = _("No past student has this outcome. Choose a past course or a table that has it, or import one.")
        return f"{words} {training.this_class.problem}".strip()
    if training.measures:
        return ""
    if training.far:
        return _(
            "This class's values lie far from the past students', so they cannot mean the same."
            " Under Outside facts, check the columns' scales, and when each became known."
        )
    if training.is_trial or training.cohorts[0].source == training.this_class.source:
        return _(
            "No fact is dated before the outcome, and only earlier facts may predict it."
            " Under Outside facts, open the table and say when each column became known."
        )
    return _(
        "Nothing is known of this class yet that was also known of the past students at this point of term."
        " Predictions start by themselves as results arrive, or when you import the same columns for this class."
    )


def _risks(model: PassModel, training: TrainingSet) -> Iterator[Risk]:
    """Whoever the model learnt from gets their chance from the fold that did not see them."""
    if not (model.report and model.predictor and (report := Report.from_json(model.report)).beats_chance):
        return
    predictor, remaining = Predictor.from_json(model.predictor), iter(model.held_out)
    held_out = {each.source: {place: next(remaining) for place in each.with_outcome} for each in training.cohorts}
    whose = "past_student_id" if training.is_trial else "learner_id"
    for cohort in training.cohorts if training.is_trial else [training.this_class]:
        if not cohort.students:
            continue
        used = [column for column in cohort.columns if column.measure.key in report.columns]
        chances = dict(enumerate(predictor.predict(cohort.inputs))) | held_out.get(cohort.source, {})
        for place, reasons in enumerate(_reasons(predictor, cohort)):
            risk = Risk(model=model, passed=cohort.passed[place], **{whose: cohort.students[place]})
            if place not in cohort.early and any(column.values[place] is not None for column in used):
                risk.chance = chances[place]
            risk.band = Risk.Band.DECIDED if place in cohort.early else _band(risk.chance)
            risk.reasons = reasons if risk.needs_reasons else []
            yield risk


def _reasons(predictor: Predictor, cohort: Cohort) -> Iterator[list[str]]:
    columns = {column.measure.key: column for column in cohort.columns}
    usual = {key: _usual(columns[key]) for key in predictor.telling if key in columns}
    typical = {key: typical_value(columns[key]) for key in usual}
    for place, reasons in enumerate(predictor.reasons(cohort.inputs)):
        keys = [key for key in reasons if key in usual and not _is_ahead(columns[key], place, typical[key])]
        yield [
            f"{word_measure(columns[key].measure)}: {_own(columns[key], place)}; {usual[key]}"
            for key in keys[:MOST_REASONS]
        ]


def _is_ahead(column: Column, place: int, typical: Value | None) -> bool:
    """A wiggle of the model can count a good score against a student, but that is no reason to give a teacher."""
    own, more_is_better = column.values[place], column.measure.more_is_better
    if more_is_better is None or own is None or typical is None:
        return False
    return float(own) >= float(typical) if more_is_better else float(own) <= float(typical)


def _own(column: Column, place: int) -> str:
    has_no_result = column.values[place] is None and column.measure.kind in (Kind.SHARE, Kind.TALLY)
    return _("no result") if has_no_result else word_cell(column, place)


def _usual(column: Column) -> str:
    is_category = column.measure.kind in CATEGORIES
    words = _("the commonest in the class is %(value)s") if is_category else _("the class median is %(value)s")
    return words % {"value": word_typical(column)}


def _band(chance: float | None) -> Risk.Band:
    if chance is None:
        return Risk.Band.UNKNOWN
    if chance < AT_RISK_UNDER:
        return Risk.Band.AT_RISK
    return Risk.Band.BORDERLINE if chance < BORDERLINE_UNDER else Risk.Band.ON_TRACK


def _follow(risk: Risk, trail: list[Any], now: datetime) -> None:
    """Keep only changes, and start at how they stood a week ago or else at first, so a refresh alone alters nothing."""
    at_risk = risk.band == Risk.Band.AT_RISK
    if not trail or trail[-1][1] != at_risk:
        trail = [*trail, [now.timestamp(), at_risk]]
    older = sum(when <= (now - A_WEEK).timestamp() for when, _at_risk in trail)
    risk.trail = trail[max(older - 1, 0) :]
    risk.is_new = at_risk and not risk.trail[0][1]
