"""Handlers for the tests of jobs. Those that real workers run talk to the test through files in a folder."""

import os
import time
from pathlib import Path


def hold_until_released(run):
    """Note each start, wait for the file `release`, then publish."""
    folder = Path(run.subject)
    with (folder / "starts").open("a") as starts:
        starts.write(f"{os.getpid()}\n")
    run.report(0.5)
    while not (folder / "release").exists():
        time.sleep(0.02)
    with run.publishing(), (folder / "published").open("a") as published:
        published.write(f"{os.getpid()}\n")


def fail_quoting_data(run):
    int(run.subject[::-1])
