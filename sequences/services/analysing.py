"""Ask the worker to analyse a study, together with every other of its series."""

from eduadapt.jobs.services import request_job
from sequences.models import Study

ANALYSE = "sequences.analyse"
# A class hands in its posttests within minutes, and one analysis can take them all.
GATHERING_SECONDS = 30


def request_analysis(study: Study, *, delay: float = GATHERING_SECONDS) -> None:
    request_job(ANALYSE, str(study.series), delay=delay)
