"""Analyse all the studies of a series together."""

from eduadapt.jobs.running import Run


def analyse_series(run: Run) -> None:
    run.report(1)
