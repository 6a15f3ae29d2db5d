"""Makes the floor's tables and students, and prints each student's address and cookies as JSON."""

import json
import sys

import django
from django.core.management import call_command
from django.db import transaction

from benchmarks.site.course import OPTIONS, right_option
from eduadapt.home import make_home
from eduadapt.settings import EDUADAPT_HOME


@transaction.atomic
def seed(students: int) -> dict[str, dict[str, str]]:
    from django.contrib.auth import get_user_model

    from benchmarks.floor.models import Attempt, Question
    from benchmarks.floor.views import QUESTIONS
    from benchmarks.site.sessions import signed_in

    options = [f"Option {place + 1}" for place in range(OPTIONS)]
    for number in range(1, QUESTIONS + 1):
        stem = f"Simulated question {number} of {QUESTIONS}"
        Question.objects.create(pk=number, stem=stem, options=options, key=right_option(number))
    users = [get_user_model().objects.create(username=f"student{at}") for at in range(students)]
    return {f"/attempts/{Attempt.objects.create(user=user).pk}/": signed_in(user) for user in users}


if __name__ == "__main__":
    django.setup()
    make_home(EDUADAPT_HOME)
    call_command("migrate", run_syncdb=True, verbosity=0)
    print(json.dumps(seed(int(sys.argv[1]))))
