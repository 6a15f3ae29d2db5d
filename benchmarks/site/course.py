"""A simulated course. It is made by a child process, since only that has the site's settings."""

import json
import subprocess
import sys
from dataclasses import dataclass

from benchmarks.site.processes import ROOT

PASSWORD = "simulated-and-thrown-away"
OPTIONS = 4


@dataclass(frozen=True)
class Course:
    id: str
    # The ids of three quizzes, which share no question and may be taken any number of times.
    adaptive_quiz: str
    full_test: str
    # It has past results and no model, so that asking it to learn gives a worker a real training.
    untrained_quiz: str
    # Cookies of people who are signed in. Their usernames are teacher, student0, student1 and so on.
    teacher: dict[str, str]
    students: list[dict[str, str]]


def right_option(number: int) -> int:
    return number % OPTIONS


def chance_of_knowing(level: float, number: int, length: int) -> float:
    """Levels are standard normal, and later questions are harder."""
    return float(1 / (1 + 5 ** (3 * number / length - 1.8 - level)))


def make_course(env: dict[str, str], *, students: int, questions: int = 20, past_students: int = 100) -> Course:
    """Add the course to the migrated site that has this environment, whether or not it is running."""
    command = [sys.executable, "-m", "benchmarks.site.seeding", str(students), str(questions), str(past_students)]
    env = {"DJANGO_SETTINGS_MODULE": "eduadapt.settings", **env}
    return Course(**json.loads(subprocess.check_output(command, env=env, cwd=ROOT)))
