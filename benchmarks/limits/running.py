"""Run each case in a forked process under the caps, and report on them."""

import logging
import multiprocessing
import os
import resource
import shutil
import signal
from multiprocessing.connection import Connection
from typing import NamedTuple

from django.db import connection, transaction

from benchmarks.limits.cases import Case, Site, url
from eduadapt import limits

# The address space of a case, and of each parser that it starts.
MEMORY_CAP = 2048 * limits.MEGABYTE
SECONDS_CAP = 240


class Outcome(NamedTuple):
    fault: str
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0


def run_all(cases: list[Case]) -> int:
    _prepare()
    outcomes = []
    for case in cases:
        outcome = _run(case)
        outcomes.append((outcome, case))
        figures = f"{outcome.seconds:6.2f} s {outcome.cpu_seconds:6.2f} s of CPU {outcome.megabytes:5.0f} MB"
        print(f"{case.limit:34}{figures}  {outcome.fault or case.refusal}", flush=True)
    for title, name in (("Longest", "seconds"), ("Most CPU", "cpu_seconds"), ("Largest", "megabytes")):
        figure, limit = max((getattr(outcome, name), case.limit) for outcome, case in outcomes)
        print(f"{title}: {limit}, {figure:.1f} {name.replace('_', ' ')}")
    refused = sum(not outcome.fault for outcome, _case in outcomes)
    print(f"{refused} of {len(cases)} were refused as they should be.")
    return int(refused < len(cases))


def _prepare() -> None:
    """Load what every case would otherwise load for itself."""
    # Django logs a traceback for each of its own limits.
    logging.getLogger("django.security").setLevel(logging.CRITICAL)
    with transaction.atomic():
        site = Site()
        site.get(url("courses:roster", site.course))
        transaction.set_rollback(True)
    connection.close()


def _run(case: Case) -> Outcome:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_try, args=[case, sender])
    child.start()
    sender.close()
    try:
        if receiver.poll(SECONDS_CAP):
            outcome: Outcome = receiver.recv()
            return outcome
        os.killpg(child.pid or 0, signal.SIGKILL)
        return Outcome(f"FAILED: no answer in {SECONDS_CAP} seconds")
    except EOFError:
        return Outcome("FAILED: it raised an error, or ran out of memory")
    finally:
        child.join()


def _try(case: Case, sender: Connection) -> None:
    # In a group of its own, so that its parsers end with it.
    os.setpgrp()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    empty = connection.settings_dict["NAME"]
    connection.settings_dict["NAME"] = shutil.copy(empty, f"{empty}.{os.getpid()}")
    case.trial(site := Site())
    fault = "" if case.refusal in site.text else f"FAILED: “{case.refusal}” is not in “{site.text[:700]}”"
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    sender.send(Outcome(fault, site.seconds, site.cpu_seconds, peak / 1024))
