"""A few texts and their ontology, to try an empty library with."""

import tomllib
from importlib.resources import files
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from feedback.models import Document, Library
from feedback.services.documents import add_texts
from feedback.services.ontologies import publish_ontology, stage_ontology
from feedback.texts.plain import Text

FOLDER = files("feedback") / "starter"


def starter_texts() -> list[dict[str, Any]]:
    return list(tomllib.loads((FOLDER / "texts.toml").read_text("utf-8"))["texts"])


@transaction.atomic
def add_starter(library: Library) -> list[Document]:
    """In the order of `starter_texts`. Asking twice adds nothing."""
    texts = [Text(each["title"], each["text"].strip(), tags=each["tags"]) for each in starter_texts()]
    publish_ontology(stage_ontology(library, _("Starter concepts"), (FOLDER / "concepts.ttl").read_bytes()))
    return [document for document, _is_new in add_texts(library, texts)]
