from eduadapt.jobs.running import Run


def train_estimates(run: Run) -> None:
    pass
