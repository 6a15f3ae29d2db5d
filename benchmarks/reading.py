"""Time a simulated library through the real jobs and pages, on SQLite.

python -m benchmarks.reading [--documents N] [--words N] [--students N] [--ratings N] [--method shared|network]

The training job runs in a process of its own, from its start, and also measures every text's readability. Pages go
through Django's whole stack, without a socket. Set OPENBLAS_NUM_THREADS=1, as the product does.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks.measuring import new_site, timed
from benchmarks.topics import simulate

SUBJECTS, VISITS, OWN_RATINGS = 50, 30, 150
TRAIN = """
import resource
from eduadapt.jobs.running import run_waiting_jobs
run_waiting_jobs("feedback.train_topics")
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], sum(resource.getrusage(resource.RUSAGE_SELF)[:2]))
"""


def cpu_ms(action: Callable[[], object]) -> float:
    seconds, outcome = timed(action)
    assert getattr(outcome, "status_code", 200) in (200, 302)
    return round(1000 * seconds, 1)


def measure(documents: int, words: int, students: int, ratings: int, method: str) -> dict[str, object]:
    from django.test import Client
    from django.urls import reverse

    from eduadapt.accounts.models import Learner, User
    from eduadapt.courses.models import Course, Enrolment
    from eduadapt.jobs.running import run_waiting_jobs
    from feedback.models import Library, Rating
    from feedback.queries.learnt import PLACE, TRAIN_LEARNERS, learnt_about
    from feedback.services.documents import add_texts
    from feedback.services.learning import retrain
    from feedback.texts.plain import Text

    course, user = Course.objects.create(title="Speed"), User.objects.create(username="reader")
    library = Library.objects.create(course=course, method=method)
    texts, subjects = simulate(documents + 2, words, SUBJECTS)
    for start in range(0, documents, 500):
        add_texts(library, [Text(text[:40], text) for text in texts[start : min(start + 500, documents)]])
    ids, random = sorted(library.documents.values_list("pk", flat=True)), np.random.default_rng(0)
    learners = Learner.objects.bulk_create([Learner(user=user), *(Learner() for _ in range(students))])
    Enrolment.objects.create(course=course, learner=learners[0])
    for learner in learners:
        felt = 3 + random.normal(0, 0.6) + random.normal(0, 0.6, SUBJECTS)
        Rating.objects.bulk_create(
            Rating(
                learner=learner, document_id=ids[row], stars=round(np.clip(random.normal(felt[subjects[row]]), 1, 5))
            )
            for row in random.choice(documents, OWN_RATINGS if learner.user else ratings, replace=False)
        )

    retrain(library)
    started = perf_counter()
    command = [sys.executable, "-m", "django", "shell", "-v0", "-c", TRAIN]
    peak, seconds = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    figures: dict[str, object] = {
        "training, wall s": round(perf_counter() - started, 1),
        "training, CPU s": round(float(seconds), 1),
        "training, peak MB": int(peak) // 1024,
    }

    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    client.get(reverse("feedback:links", args=[library.pk]))
    suggestions = partial(client.get, reverse("feedback:suggestions", args=[library.pk]))
    figures["a process's first suggestions, CPU ms"] = cpu_ms(suggestions)
    times: dict[str, list[float]] = {"a rating": [], "suggestions": []}
    for pk in random.choice(ids, VISITS, replace=False):
        times["a rating"].append(cpu_ms(partial(client.post, reverse("feedback:rate", args=[pk]), {"stars": 4})))
        times["suggestions"].append(cpu_ms(suggestions))
    figures |= {f"{name}, median and worst CPU ms": [round(median(ms), 1), max(ms)] for name, ms in times.items()}
    # The second time, the worker has loaded its word lists.
    for text in texts[documents:]:
        add_texts(library, [Text("New", text)])
        figures["placing a new document, CPU ms"] = cpu_ms(partial(run_waiting_jobs, PLACE))
    figures["training the learner models, CPU ms"] = cpu_ms(partial(run_waiting_jobs, TRAIN_LEARNERS))
    learnt = learnt_about(library)
    assert len(learnt.documents.ids) == documents + 2
    return figures | {"topics": len(learnt.terms)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("documents", 20_000), ("words", 800), ("students", 300), ("ratings", 30)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--method", choices=["shared", "network"], default="shared")
    options = vars(parser.parse_args())
    with new_site():
        print(json.dumps(options | measure(**options), indent=2))


if __name__ == "__main__":
    main()
