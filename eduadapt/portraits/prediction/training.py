"""From a history to a model and its report. Importing this loads scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress, repeat

import numpy as np
import sklearn

from eduadapt.portraits.prediction.explaining import importance, logistic_weights, split_counts, telling
from eduadapt.portraits.prediction.inputs import Encoding, Inputs
from eduadapt.portraits.prediction.methods import FUSION_WEIGHTS, fusion_mix
from eduadapt.portraits.prediction.options import (
    FEWEST_OF_EACH,
    FEWEST_STUDENTS,
    Method,
    Options,
    Shortage,
    TrainingError,
)
from eduadapt.portraits.prediction.predictor import Predictor, Training
from eduadapt.portraits.prediction.quality import auc, calibration, judge, roc
from eduadapt.portraits.prediction.report import FusionRow, Report
from eduadapt.portraits.prediction.screening import screen
from eduadapt.portraits.prediction.validation import Validation
from eduadapt.trees.examples import Indices


def train(
    inputs: Inputs,
    passed: Sequence[bool | None],
    method: Method | str = Method.ENSEMBLE,
    options: Options | None = None,
    progress: Callable[[float], None] = lambda share: None,
    cohorts: Sequence[int] | None = None,
) -> Training:
    """Learn from the students who have an outcome. `progress` is told the share done. Raises `TrainingError`.

    `cohorts` numbers each student's year or course. Only students of the same one are compared for the AUC.
    """
    method, options = Method(method), options or Options()
    if len(passed) != inputs.students:
        raise ValueError("There must be one outcome for each student.")
    is_known = [outcome is not None for outcome in passed]
    outcomes = np.array(list(compress(passed, is_known)), dtype=bool)
    inputs = Inputs({name: list(compress(cells, is_known)) for name, cells in inputs.columns.items()}, len(outcomes))
    passes, failures = int(outcomes.sum()), int((~outcomes).sum())
    if len(outcomes) < FEWEST_STUDENTS or min(passes, failures) < FEWEST_OF_EACH:
        raise TrainingError(
            Shortage.ONE_OUTCOME if bool(passes) != bool(failures) else Shortage.TOO_FEW, passes, failures
        )
    encoding, left_out, giveaways = screen(inputs, outcomes, keep_giveaways=options.keep_giveaways)
    if not encoding.terms:
        raise TrainingError(Shortage.NO_FACTS, passes, failures, {each.column: each.why for each in left_out})

    methods = list(Method) if options.explain else [method]
    # Checking every small tree's settings and input would take as long as growing it.
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        validation = Validation(encoding.encode(inputs), outcomes, encoding, options, methods, progress)
    chances = validation.held_out(method)
    numbers = np.array(list(compress(cohorts or repeat(0), is_known)))[validation.order]
    report = Report(
        len(outcomes),
        failures,
        judge(method, chances, validation.passed, numbers),
        roc(chances, validation.passed),
        calibration(chances, validation.passed),
        list(encoding.places),
        left_out,
        giveaways,
    )
    if options.explain:
        report = _explained(report, validation, encoding, numbers)
    in_order = iter(chances[validation.order.argsort()].tolist())
    held_out = [next(in_order) if known else None for known in is_known]
    return Training(
        Predictor(encoding, validation.model(method), telling(validation, encoding, report.importance)),
        report,
        held_out,
    )


def _explained(report: Report, validation: Validation, encoding: Encoding, cohorts: Indices) -> Report:
    method, passed = report.quality.method, validation.passed
    chances = {each: validation.held_out(each) for each in Method}
    pair = [chances[Method.LOGISTIC], chances[Method.BOOSTED]]
    return replace(
        report,
        comparison=[judge(each, chances[each], passed, cohorts) for each in Method],
        fusion=[FusionRow(weight, auc(fusion_mix(weight).of(pair), passed, cohorts)) for weight in FUSION_WEIGHTS],
        weights=logistic_weights(validation.model(Method.LOGISTIC), encoding, validation.matrix),
        splits=split_counts(validation.model(method if method == Method.TREE else Method.BOOSTED), encoding),
        importance=importance(validation, method, encoding, cohorts),
    )
