"""Analyse all the studies of a series together."""

from uuid import UUID

from django.utils import timezone

from eduadapt.jobs.running import JobError, Run
from sequences.experiments import TrialError, analyse
from sequences.models import Analysis
from sequences.queries.pooling import pool_of
from sequences.services.rules import improve_rule


def analyse_series(run: Run) -> None:
    series = UUID(run.subject)
    pool = pool_of(series)
    if pool is None:
        with run.publishing():
            Analysis.objects.filter(series=series).delete()
        return
    try:
        findings = analyse(pool.trial, run.report)
    except TrialError as error:
        raise JobError(str(error)) from error
    analysis = Analysis(series=series, findings=findings.to_json(), pool=pool.counts, created_at=timezone.now())
    with run.publishing():
        analysis.save()
        improve_rule(series, findings)
