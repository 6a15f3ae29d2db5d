"""Small libraries for tests."""

from dataclasses import replace

from django.urls import reverse

from eduadapt.accounts.services.users import learner_of
from feedback.services.documents import add_texts
from feedback.services.libraries import course_library
from feedback.services.ratings import rate
from feedback.texts.plain import from_plain

TEXTS = {
    "Cells": "Every living thing is made of cells. A cell has a membrane, and most keep their genes in a nucleus.",
    "Genes": "A gene is a stretch of DNA. Cells copy their genes before they divide, and children inherit the copies.",
    "Markets": "A market brings buyers and sellers together. When demand rises and supply does not, the price goes up.",
}


def add_text(library, title, text, *, tags=()):
    return add_texts(library, [replace(from_plain(text, title=title), tags=list(tags))])[0][0]


def url(name, *things):
    return reverse(f"feedback:{name}", args=[getattr(each, "pk", each) for each in things])


def fill(library, texts=TEXTS):
    """Return the documents by title."""
    return {title: add_text(library, title, text) for title, text in texts.items()}


def make_library(course, texts=TEXTS):
    library = course_library(course)
    fill(library, texts)
    return library


def rate_as(user, document, stars, **options):
    rate(learner_of(user), document, stars, **options)
