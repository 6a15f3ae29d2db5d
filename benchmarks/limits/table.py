"""Every case."""

from benchmarks.limits import curricula, questions, reading, requests, studies, tables

CASES = [each for part in (requests, tables, questions, studies, curricula, reading) for each in part.case.found]
