import re
import subprocess
import sys
from pathlib import Path

from benchmarks.limits.cases import LIMITS
from benchmarks.limits.table import CASES
from eduadapt.limits import MEGABYTE

ROOT = Path(__file__).parents[1]


def test_the_page_states_every_limit_as_the_code_has_it():
    rows = re.findall(r"\| ([\d,]+)( MB|) ?[a-z]* \| `(\w+)` \|", (ROOT / "docs/administrator/limits.md").read_text())
    assert {name: int(figure.replace(",", "")) * (MEGABYTE if unit else 1) for figure, unit, name in rows} == LIMITS


def test_every_limit_has_a_case():
    assert {case.limit for case in CASES} == set(LIMITS)


def test_the_cheap_cases_are_refused_in_words_that_name_their_limit():
    command = [sys.executable, "-m", "benchmarks.limits", "--cheap"]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    cheap = sum(case.is_cheap for case in CASES)
    assert f"\n{cheap} of {cheap} were refused" in finished.stdout, finished.stdout + finished.stderr
