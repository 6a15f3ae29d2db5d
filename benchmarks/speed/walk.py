"""Builds the demo with a class of this many, and prints as JSON the CPU time of each job, page and download.

Pages are found by following links, as each role. They go through Django's whole stack without a socket, so that their
queries can be counted.
"""

# ruff: noqa: E402

import json
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from html import unescape
from importlib import import_module
from time import process_time
from urllib.parse import parse_qs, urljoin, urlsplit

import django

django.setup()

from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import Resolver404, resolve

from eduadapt.accounts.models import User
from eduadapt.courses import demo
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job

LINK = re.compile(r'<a\b[^>]*? href="([/?][^"#]*)')
# Of the addresses that share a route and the names in their query.
EXAMPLES = 3


def _run_jobs() -> dict[str, float]:
    seconds: dict[str, float] = {}
    while job := Job.objects.filter(state=Job.State.WAITING).order_by("start_at").first():
        began = process_time()
        assert run_job(job.pk, ["walk"])
        seconds[job.kind] = max(seconds.get(job.kind, 0), round(process_time() - began, 2))
    return seconds


def _name(address: str) -> str | None:
    parts = urlsplit(address)
    try:
        route = resolve(parts.path).view_name
    except Resolver404:
        return None
    if route.startswith("admin:"):
        # Its lists link to every way of sorting and filtering them.
        return route
    return "?".join([route, *sorted(parse_qs(parts.query, keep_blank_values=True))])


def _visits(user: User) -> Iterator[tuple[str, str, dict[str, object]]]:
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    waiting, seen, examples = deque(["/"]), {"/"}, Counter[str]()
    while waiting:
        address = waiting.popleft()
        if (name := _name(address)) is None or examples[name] >= (1 if name.startswith("admin:") else EXAMPLES):
            continue
        examples[name] += 1
        times = []
        # The first visit fills the process's caches.
        for _visit in range(2):
            connection.queries_log.clear()
            with CaptureQueriesContext(connection) as queries:
                began = process_time()
                reply = client.get(address)
                content = reply.getvalue()
                times.append(round(1000 * (process_time() - began), 1))
            assert reply.status_code < 500, address
            if not (is_page := reply.get("Content-Type", "").startswith("text/html")):
                break
        cost = {"ms": times[-1], "first_ms": times[0], "queries": len(queries), "address": address}
        yield "pages" if is_page else "downloads", name, cost
        links = LINK.findall(content.decode()) if is_page else []
        for link in [*links, *filter(None, [reply.get("Location")])]:
            if (link := urljoin(address, unescape(link))) not in seen:
                seen.add(link)
                waiting.append(link)


def walk(people: dict[str, User]) -> dict[str, dict[str, dict[str, object]]]:
    """The dearest example of each page and download."""
    visits = [(kind, f"{role} {name}", cost) for role, user in people.items() for kind, name, cost in _visits(user)]
    visits.sort(key=lambda visit: float(str(visit[2]["ms"])))
    return {wanted: {name: cost for kind, name, cost in visits if kind == wanted} for wanted in ("pages", "downloads")}


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    demo.GROUP_SIZE = int(sys.argv[1]) // len(demo.GROUPS)
    people = demo.build_demo()
    jobs = _run_jobs()
    # It sets the garbage collector as a web process has it.
    import_module("eduadapt.wsgi")
    print(json.dumps({"jobs": jobs, **walk(people)}))
