import re
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import lxml.html
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import resolve

from tests.hostile import HOSTILE, SHOWN, faults_of, make_every_name_hostile
from tests.routes import all_routes, make_world

# With its NUL dropped, it is a huge number.
HUGE = "9" * 30 + "\0"
DOWNLOAD = re.compile(r"[?&](download|format)=")


def view_of(address):
    return resolve(urlsplit(address).path)


@cache
def names_read_by(module):
    """Of the query string, as far as a view's source tells."""
    return set(re.findall(r'GET(?:\.get\w*\(|\[)"(\w+)"', Path(sys.modules[module].__file__).read_text()))


def downloads_from(path, page):
    for link in filter(DOWNLOAD.search, page.xpath("//main//a/@href")):
        yield "get", urljoin(path, link), None
    for form in page.xpath("//main//form[@method='post']"):
        if "/export/" in (address := urljoin(path, form.get("action"))):
            yield "post", address, dict(form.form_values()) | {"scope": "all", "anyway": ""}


def odd_values_for(path, page):
    names = {*page.xpath("//main//form[not(@method='post')]//@name"), *names_read_by(view_of(path).func.__module__)}
    if names:
        yield "get", path, dict.fromkeys(sorted(names), HUGE)
    for form in page.xpath("//main//form[@method='post']"):
        texts = form.xpath(".//textarea/@name | .//input[not(@type) or @type='text']/@name")
        odd = dict.fromkeys(texts, f"{HOSTILE}\0") | dict.fromkeys(form.xpath(".//input[@type='number']/@name"), HUGE)
        if odd:
            yield "post", urljoin(path, form.get("action")), dict(form.form_values()) | odd


def test_hostile_names_stay_text_on_every_route_and_odd_values_break_none(request, db):
    """Downloads are the same on both databases, and only PostgreSQL minds a NUL, so each run does one half."""
    on_postgresql = connection.vendor == "postgresql"
    world = make_world(request)
    routes = all_routes(world)
    make_every_name_hostile()
    clients = {role: Client(raise_request_exception=False) for role in ("teacher", "student", "administrator")}
    for role, client in clients.items():
        client.force_login(getattr(world, role))
    faults, responses, followed = [], [], set()

    def send(role, method, address, data=None):
        with transaction.atomic():
            responses.append(response := getattr(clients[role], method)(address, data, follow=method == "get"))
            faults.extend((method, address, fault) for fault in faults_of(response))
            transaction.set_rollback(True)
        return response.text if response.get("Content-Type", "").startswith("text/html") else ""

    for route in routes.values():
        for role in [role for role in clients if role in route.allowed][: 1 if on_postgresql else 2]:
            page = lxml.html.fromstring(send(role, route.method, route.path).strip() or "<p></p>")
            for method, address, data in (odd_values_for if on_postgresql else downloads_from)(route.path, page):
                if (key := (method, view_of(address).view_name, *(data or [address]))) not in followed:
                    followed.add(key)
                    send(role, method, address, data)
    assert faults == []
    assert sum(not each.streaming and SHOWN.encode() in each.content for each in responses) > 150
    assert sum("Content-Disposition" in each for each in responses) > 15
    assert len(followed) > (100 if on_postgresql else 3)


def test_the_walk_would_notice_a_name_that_was_not_escaped():
    for page in (f"<p>{HOSTILE}</p>", f'<p title="{HOSTILE}">', f"<svg><text>{HOSTILE}</text></svg>"):
        assert faults_of(HttpResponse(page))
    assert faults_of(HttpResponse(HOSTILE, content_type="text/csv"))
    assert faults_of(HttpResponse(headers={"Content-Disposition": f'attachment; filename="{HOSTILE.strip()}"'}))
