"""Analyse all the studies of a series together."""

from contextlib import suppress
from uuid import UUID

from django.utils import timezone

from eduadapt.jobs.running import JobError, Run
from sequences.experiments import Findings, TrialError, analyse
from sequences.models import Analysis
from sequences.queries.pooling import pool_of
from sequences.services.rules import improve_rule, replace_rule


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


def forget_erased(run: Run) -> None:
    """The erasure has deleted the findings. Even a rule that does not explore follows the new ones, or goes."""
    with suppress(JobError):
        analyse_series(run)
    with run.publishing():
        analysis = Analysis.objects.filter(series=run.subject).first()
        replace_rule(UUID(run.subject), Findings.from_json(analysis.findings) if analysis else None)
