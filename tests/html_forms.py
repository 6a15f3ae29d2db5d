"""Send a page's form as a browser would."""

import re

from bs4 import BeautifulSoup
from django.http import QueryDict


def sent_by(form):
    sent = QueryDict(mutable=True)
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "textarea":
            sent.appendlist(field["name"], re.sub(r"\r\n?|\n", "\r\n", field.text.removeprefix("\n")))
        elif field.name == "select":
            sent.appendlist(field["name"], (field.select_one("[selected]") or field.option)["value"])
        elif field.get("type") in ("radio", "checkbox"):
            if field.has_attr("checked"):
                sent.appendlist(field["name"], field.get("value", "on"))
        elif field.get("type") != "file":
            sent.appendlist(field["name"], re.sub(r"[\r\n]", "", field.get("value", "")))
    return sent


def fields_of(response):
    """What the first form that posts from a page's main part holds."""
    assert response.status_code == 200
    return dict(sent_by(BeautifulSoup(response.content, "html.parser").select_one("main form[method=post]")).lists())


def resend(client, address, page=None, **changes):
    """Fill in the form of the page, or else of the address, and send it."""
    return client.post(address, fields_of(page or client.get(address)) | changes)
