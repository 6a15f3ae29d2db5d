import re
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

import lxml.html
from django.db import transaction
from django.test import Client
from django.urls import resolve

from tests.hostile import HOSTILE, SHOWN, faults_of, make_every_name_hostile
from tests.routes import all_routes, make_world

HUGE = "9" * 30
# With its NUL taken out, the second is a huge number too.
QUERY_VALUE, FORM_VALUES = f"{HUGE}\0", (f"{HOSTILE}\0", HUGE)
DOWNLOAD = re.compile(r"[?&](download|format)=")


@cache
def names_read_by(module):
    """Of the query string, as far as a view's source tells."""
    return set(re.findall(r'GET(?:\.get\w*\(|\[)"(\w+)"', Path(sys.modules[module].__file__).read_text()))


def send(client, method, path, data=None):
    with transaction.atomic():
        response = getattr(client, method)(path, data, follow=method == "get")
        found = [(path, method, data and sorted(data), fault) for fault in faults_of(response)]
        transaction.set_rollback(True)
    return response, found


def requests_from(path, response):
    """The page's downloads, its query string with odd values, and its forms with odd values in every box."""
    is_page = response.get("Content-Type", "").startswith("text/html") and response.content
    page = lxml.html.fromstring(response.content if is_page else "<p></p>")
    for link in page.xpath("//main//a/@href"):
        if DOWNLOAD.search(link):
            yield "get", urljoin(path, link), None
    if names := {
        *page.xpath("//main//form[not(@method='post')]//@name"),
        *names_read_by(resolve(path).func.__module__),
    }:
        yield "get", path, dict.fromkeys(names, QUERY_VALUE)
    for form in page.xpath("//main//form[@method='post']"):
        boxes = form.xpath(".//textarea/@name | .//input[not(@type) or @type='text' or @type='number']/@name")
        for value in FORM_VALUES if boxes else ():
            yield "post", urljoin(path, form.get("action")), dict(form.form_values()) | dict.fromkeys(boxes, value)


def test_hostile_names_stay_text_on_every_route_and_odd_values_break_none(request, db):
    world = make_world(request)
    routes = all_routes(world)
    make_every_name_hostile()
    clients = {role: Client(raise_request_exception=False) for role in ("teacher", "student", "administrator")}
    faults, showing, downloads, forms = [], 0, 0, set()
    for role, client in clients.items():
        client.force_login(getattr(world, role))
    for route in routes.values():
        for role in [role for role in clients if role in route.allowed][:2]:
            response, found = send(clients[role], route.method, route.path)
            faults += found
            showing += not response.streaming and SHOWN.encode() in response.content
            downloads += "Content-Disposition" in response
            for method, path, data in requests_from(route.path, response):
                if (
                    form := (method, resolve(path.split("?")[0].split("#")[0]).view_name, str(data or path))
                ) not in forms:
                    forms.add(form)
                    faults += send(clients[role], method, path, data)[1]
    assert faults == []
    assert showing > 150
    assert downloads > 15
