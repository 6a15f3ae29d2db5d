import gzip
import socket

import numpy as np
import pytest

from eduadapt import limits
from eduadapt.tables import TableError
from feedback.ontologies import fragments
from feedback.ontologies.glossary import Entry, read_glossary
from feedback.ontologies.linking import Source, link
from feedback.ontologies.links import Links
from feedback.ontologies.ontology import NARROWER, RELATED, SUBCLASS, OntologyError, assemble
from feedback.ontologies.rdf import read_rdf
from feedback.ontologies.senses import Senses
from feedback.tasks.concepts import _read_rdf, read_file
from feedback.topics import TopicModel
from feedback.topics.lemmas import words

PREFIXES = """@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SKOS = """:sea a skos:Concept; skos:prefLabel "sea"@en-GB, "mer"@fr; skos:narrower :tide .
:tide skos:prefLabel "tide"@en, "marée"@fr; skos:altLabel "flux"@fr; skos:broader :sea; skos:related :moon .
:moon skos:prefLabel "moon"@en; skos:related :tide; skos:definition "It circles the Earth."@en .
:ether a skos:Concept; owl:deprecated true ."""
XML = """<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="http://example.org/a"><s:prefLabel>{label}</s:prefLabel></s:Concept></rdf:RDF>"""


@pytest.fixture(autouse=True)
def without_sandbox(monkeypatch):
    """A process for each file would be slow, and would not see changed limits."""
    monkeypatch.setattr("feedback.tasks.concepts._read_rdf", read_rdf)


def turtle(body, language="en"):
    return read_file("sea.ttl", (PREFIXES + body).encode(), language)


def xml(label, doctype="", encoding="utf-8"):
    return XML.format(label=label, doctype=doctype, encoding=encoding).encode(encoding)


def labels(ontology):
    return [each.label for each in ontology.concepts]


def stated(ontology, relations=None):
    names = {each.key: each.label for each in ontology.concepts}
    return {(names.get(each.source), each.name, names[each.target]) for each in relations or ontology.relations}


def test_skos_is_read_in_the_librarys_language_with_each_relation_once():
    french = turtle(SKOS, "fr")
    assert labels(french) == ["marée", "mer", "moon"]
    assert french.concepts[0].synonyms == ["flux"]
    assert sorted(each.name for each in french.relations) == [NARROWER, RELATED]
    assert ("mer", NARROWER, "marée") in stated(french)
    assert [note[-2:] for note in french.notes] == ["1.", "1."]
    assert labels(turtle(SKOS)) == ["moon", "sea", "tide"]


def test_owl_gives_classes_individuals_and_named_relations():
    ontology = turtle(""":PlantCell a owl:Class; rdfs:subClassOf :Cell, owl:Thing,
        [a owl:Restriction; owl:onProperty :hasPart; owl:someValuesFrom :Wall] .
        :Wall a owl:Class; rdfs:label "cell wall" . :cork a :PlantCell .
        :guards a owl:ObjectProperty; rdfs:label "protects"; rdfs:domain :Wall; rdfs:range :Cell .""")
    assert stated(ontology) == {
        ("cell", SUBCLASS, "plant cell"),
        ("plant cell", "has part", "cell wall"),
        ("plant cell", NARROWER, "cork"),
        ("cell wall", "protects", "cell"),
    }


def test_a_file_that_names_a_concept_wins_over_one_that_only_refers_to_it():
    named, referring = turtle(':c1 a owl:Class; rdfs:label "cell" .'), turtle(":egg rdfs:subClassOf :c1 .")
    merged = assemble(named.concepts + referring.concepts, referring.relations)
    assert stated(merged) == {("cell", SUBCLASS, "egg")}


@pytest.mark.parametrize(
    "content",
    [
        xml("marée"),
        xml("marée", encoding="utf-16"),
        xml("marée", encoding="iso-8859-1"),
        gzip.compress(xml("marée")),
        xml("mar&e;e", '<!DOCTYPE rdf:RDF [<!ENTITY e "é">]>'),
        f'\ufeff{PREFIXES}:a a skos:Concept; skos:prefLabel "marée" .'.replace("\n", "\r").encode(),
    ],
    ids=["plain", "utf-16", "latin-1", "gzipped", "entity", "turtle with a byte order mark"],
)
def test_however_it_was_saved(content):
    assert labels(read_file("sea.owl", content, "fr")) == ["marée"]


def test_an_ontology_fetches_nothing_and_reads_no_file(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/more"
        assert "not fetched: 1" in turtle(f"<x> owl:imports <{address}> . :a a owl:Class .").notes[0]
        assert labels(read_file("a.rdf", xml("tide", f'<!DOCTYPE rdf:RDF SYSTEM "{address}">'), "en")) == ["tide"]
        for place in (address, private.as_uri()):
            for content, cause in (
                (xml("&e;", f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{place}">]>'), "entity"),
                (xml("a", f'<!DOCTYPE rdf:RDF [<!ENTITY % e SYSTEM "{place}"> %e;]>'), "entity"),
                (f'{{"@context": "{place}", "@id": "a"}}'.encode(), "JSON-LD"),
                (place.encode(), "not valid Turtle"),
            ):
                with pytest.raises(OntologyError, match=cause):
                    read_file("a.jsonld", content, "en")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", PREFIXES.encode(), "no concepts"),
        ("a.ttl", f"{PREFIXES}:a a :b ; oops".encode(), "not valid Turtle near line 3"),
        ("a.rdf", xml("<"), "not valid RDF/XML near line 3"),
        ("a.rdf.gz", gzip.compress(xml("a"))[:-20], "damaged"),
        ("a.rdf.gz", gzip.compress(b" " * 2001), "larger"),
        ("a.rdf", xml("&a;" * 30, f'<!DOCTYPE rdf:RDF [<!ENTITY a "{"a" * 99}">]>'), "entities written out"),
        ("a.rdf", xml("&b;", '<!DOCTYPE rdf:RDF [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>'), "entity"),
        ("a.ttl", (PREFIXES + ":a a owl:Class . " * 11).encode(), "more than 10 statements"),
        ("a.csv", b"Term\na\nb\nc\n", "more than 2 concepts"),
        ("a.csv", b"tide,rise\nmoon,rock\n", "No column is headed"),
        ("a.csv", b"Term,Definition\ntide,rise\n,rock\n", "row 3: This row has no term"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(monkeypatch, name, content, cause):
    for limit, value in {"MAX_ONTOLOGY_BYTES": 2000, "MAX_STATEMENTS": 10, "MAX_CONCEPTS": 2}.items():
        monkeypatch.setattr(limits, limit, value)
    with pytest.raises((OntologyError, TableError), match=cause):
        read_file(name, content, "en")


def test_the_time_limit_holds_inside_a_single_statement(monkeypatch):
    with pytest.raises(OntologyError, match="not valid RDF/XML"):
        _read_rdf(xml("<"), "en")
    monkeypatch.setattr(limits, "MAX_ONTOLOGY_SECONDS", 0.2)
    with pytest.raises(OntologyError, match="takes more than"):
        _read_rdf(xml("a&amp;" * 500_000), "en")


def test_a_glossary_as_people_type_it():
    typed = (
        "Our words\n\nTERM;Meaning;Chapter;Page\nCell;Unit of life;Life, in brief;3\ncell;A battery;Power;9\npower;;;\n"
    )
    ontology = read_file("words.csv", typed.encode(), "en")
    assert stated(ontology) == {("Life, in brief", NARROWER, "Cell"), ("power", NARROWER, "cell")}
    assert ontology.notes == ["Columns that are not read: Page."]


GLOSSARY = read_glossary(
    [
        Entry("cell", "the smallest unit", "biology"),
        Entry("cell", "a single unit", "electricity"),
        Entry("cell wall", "a stiff layer round the membrane of a plant", "biology"),
        Entry("electromotive force (EMF)", "the voltage of a battery", "electricity"),
        Entry("current", "charge that a voltage drives through a wire", "electricity"),
    ]
)


def test_the_longest_name_counts_in_any_inflection():
    found = Senses(GLOSSARY, "en").mentions(words("Cell walls guard cells. The EMF falls. A cell"))
    assert found == {("cell", "wall"): 1, ("cell",): 2, ("emf",): 1}


def linked(ontology):
    vocabulary = ("battery", "cell", "membrane", "plant", "voltage", "wire")
    topics = TopicModel("en", vocabulary, np.array([[0, 5, 9, 9, 0, 0], [9, 5, 0, 0, 9, 9]], np.float32) + 0.01)
    sources = [
        Source(7, "Plants", "The current view: a plant cell has a membrane and a cell wall.", np.array([1.0, 0])),
        Source(9, "Batteries", "A cell gives a voltage, and so a current in a wire.", np.array([0, 1.0])),
    ]
    return Links.from_bytes(link(ontology, topics, sources).to_bytes())


def test_a_term_takes_the_sense_that_its_topic_supports_through_the_concepts_neighbours():
    links = linked(GLOSSARY)
    about = {each.definition: links.documents(each.key)[0].tolist() for each in GLOSSARY.concepts}
    assert (about["the smallest unit"], about["a single unit"]) == ([7], [9])
    assert about["charge that a voltage drives through a wire"] == [9]
    drawn = stated(links.ontology, fragments.of_topic(links, 0))
    assert {("biology", NARROWER, "cell wall"), ("biology", NARROWER, "cell")} < drawn
    assert "electricity" not in {source for source, _, _ in drawn}


def test_without_an_ontology_the_topics_terms_stand_in():
    links = linked(assemble([], []))
    drawn = stated(links.ontology, fragments.of_topic(links, 1))
    assert drawn == {(None, fragments.KEY_TERM, term) for term in ("battery", "cell", "voltage", "wire")}
    wire = next(each.key for each in links.ontology.concepts if each.label == "wire")
    assert links.documents(wire)[0].tolist() == [9]
    assert {end for _, _, end in stated(links.ontology, fragments.around(links, wire))} == {
        "battery",
        "cell",
        "voltage",
    }


def test_a_published_owl_module_is_read(shared):
    ontology = read_file("a.ttl", (shared / "data/ontologies/sweet-biology.owl.ttl").read_bytes(), "en")
    assert ("disease", SUBCLASS, "cancer") in stated(ontology)
