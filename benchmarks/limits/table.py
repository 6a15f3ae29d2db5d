"""Every case."""

from benchmarks.limits import curricula, guessing, platforms, questions, reading, requests, studies, tables

PARTS = (requests, guessing, tables, platforms, questions, studies, curricula, reading)
CASES = [each for part in PARTS for each in part.case.found]
