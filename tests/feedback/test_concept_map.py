import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from eduadapt import limits
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from feedback.models import Library, OntologyFile, TopicSet
from feedback.queries.learnt import PLACE, TRAIN_TOPICS
from feedback.queries.ontologies import LINK_CONCEPTS, READ_ONTOLOGY
from feedback.services.learning import retrain
from feedback.services.libraries import course_library
from tests.reading import add_text, fill, make_library, rate_as, url

GLOSSARY = """Term,Definition,Broader
gene,A stretch of DNA,<b>Life</b>
membrane,The skin of a cell,<b>Life</b>
market,Where buyers meet sellers,Trade
tariff,A tax on imports,Trade
"""


def upload(client, library, content=GLOSSARY, name="words.csv"):
    address = client.post(url("ontologies", library), {"file": SimpleUploadedFile(name, content.encode())}).url
    run_waiting_jobs(READ_ONTOLOGY)
    return address


def page(client, address, **query):
    return BeautifulSoup(client.get(address, query).content, "lxml")


def concept(client, library, name):
    return page(client, page(client, url("map", library), q=name).select_one(".rows a")["href"])


def work(*kinds):
    for kind in kinds:
        run_waiting_jobs(kind)


@pytest.fixture
def library(client, teacher, course):
    client.force_login(teacher)
    library = make_library(course)
    retrain(library)
    work(TRAIN_TOPICS, LINK_CONCEPTS)
    return library


def test_the_map_shows_terms_until_a_previewed_glossary_is_imported(client, library):
    assert "key term" in page(client, url("map", library)).select_one(".graph-drawing").get_text(" ")
    preview = upload(client, library)
    assert "Concepts: 6. Relations between them: 4." in page(client, preview).text
    work(LINK_CONCEPTS)
    assert "Life" not in page(client, url("map", library)).text

    client.post(preview)
    work(LINK_CONCEPTS)
    shown = page(client, url("map", library))
    assert "<b>Life</b> includes" in " ".join(shown.text.split())
    assert not shown.select("main b")
    assert upload(client, library, name="again.csv") == preview

    client.post(url("remove_ontology", OntologyFile.objects.get()))
    work(LINK_CONCEPTS)
    assert "Life" not in page(client, url("map", library)).text


def test_marks_are_the_learners_own_and_need_evidence(client, library, student, classmate):
    client.post(upload(client, library))
    work(LINK_CONCEPTS)
    documents = fill(library)
    for title, stars in {"Cells": 1, "Genes": 5, "Markets": 5}.items():
        rate_as(student, documents[title], stars)
    client.force_login(student)
    pages = {name: concept(client, library, name) for name in ("membrane", "gene", "market", "tariff")}
    marks = {name: [badge.text for badge in each.select(".tone-badge")] for name, each in pages.items()}
    assert marks == {"membrane": ["Found easy"], "gene": ["Within reach"], "market": ["Too hard as yet"], "tariff": []}
    drawing = pages["market"].select_one(".graph-drawing")
    assert "too hard as yet" in drawing.text
    assert int(drawing["width"]) <= 334  # the room on a phone of 360 px
    assert "not proof of mastery" in pages["market"].text
    assert "No document in this library is about it" in pages["tariff"].text

    def reading():
        return [each.text for each in concept(client, library, "gene").select(".document-row .fw-semibold")]

    rate_as(student, documents["Cells"], 3)
    assert reading() == ["Cells", "Genes"]
    rate_as(student, documents["Cells"], 1)
    rate_as(student, documents["Genes"], 3)
    assert reading() == ["Genes", "Cells"]

    client.force_login(classmate)
    assert not concept(client, library, "market").select(".tone-badge")


def test_new_documents_topics_and_languages_reach_the_map(client, library):
    turtle = (
        """@prefix s: <http://www.w3.org/2004/02/skos/core#> . <a> a s:Concept; s:prefLabel "tariff"@en, "bea"@id ."""
    )
    client.post(upload(client, library, turtle, "trade.ttl"))
    work(LINK_CONCEPTS)
    add_text(library, "Borders", "A tariff makes imports dearer, and tariffs are paid at the border.")
    TopicSet.objects.update(trained_on=100)
    work(PLACE)
    client.get(url("map", library))
    work(LINK_CONCEPTS)
    assert "Borders" in concept(client, library, "tariff").select_one("#reading").text
    assert not Job.objects.filter(kind=LINK_CONCEPTS, finished_at=None).exists()

    Library.objects.update(language="id")
    retrain(library)
    work(TRAIN_TOPICS, LINK_CONCEPTS)
    assert concept(client, library, "BEA").select_one("h2[lang=id]").text == "bea"


def test_a_file_is_taken_wholly_or_not_at_all(client, teacher, course, monkeypatch):
    client.force_login(teacher)
    library, imported = course_library(course), OntologyFile.objects.filter(is_published=True)
    assert "No map yet" in page(client, url("map", library)).text
    bad = upload(client, library, f"{GLOSSARY},No term,Trade\n")
    assert "row 6: This row has no term" in page(client, bad).text
    client.post(bad)
    assert not imported.all()

    client.post(upload(client, library))
    corrected = upload(client, library, f"{GLOSSARY}price,,Trade\n")
    assert "will replace the earlier file" in page(client, corrected).text
    client.post(corrected)
    assert imported.get().concepts == 7

    monkeypatch.setattr(limits, "MAX_CONCEPTS", 7)
    assert "at most 7 concepts" in client.post(upload(client, library, "Term\nwage\n", "more.csv"), follow=True).text
    assert imported.get().concepts == 7
