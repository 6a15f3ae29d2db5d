from assessment.services.deadlines import close_overdue
from eduadapt.jobs.running import Run


def close_attempts(run: Run) -> None:
    close_overdue()
