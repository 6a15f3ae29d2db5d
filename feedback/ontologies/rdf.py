"""The concepts of a SKOS or OWL ontology, named in one language."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from feedback.ontologies.ontology import (
    DEFINITION_LENGTH,
    MOST_SYNONYMS,
    NARROWER,
    RELATED,
    SUBCLASS,
    Concept,
    Ontology,
    OntologyError,
    Relation,
    assemble,
    checked,
    key_of,
    tidy,
)
from feedback.ontologies.parsing import parse

XL, OBO = Namespace("http://www.w3.org/2008/05/skos-xl#"), Namespace("http://purl.obolibrary.org/obo/")
LABELS = (SKOS.prefLabel, XL.prefLabel, RDFS.label)
SYNONYMS = (SKOS.altLabel, XL.altLabel, URIRef("http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"))
DEFINITIONS = (SKOS.definition, OBO.IAO_0000115, SKOS.scopeNote, RDFS.comment)
# Each property's relation, and whether it runs from the object to the subject.
STANDARD = {
    SKOS.broader: (NARROWER, True),
    SKOS.narrower: (NARROWER, False),
    SKOS.related: (RELATED, False),
    RDFS.subClassOf: (SUBCLASS, True),
}
OWN, UNTAGGED, ENGLISH, OTHER = range(4)


def read_rdf(content: bytes, language: str) -> Ontology:
    """Raises `OntologyError`."""
    graph = parse(content)
    words = _Words(graph, language)
    classes = {each for kind in (SKOS.Concept, OWL.Class, RDFS.Class) for each in graph.subjects(RDF.type, kind)}
    statements = list(_statements(graph, words, classes))
    nodes = classes | {node for source, _, target in statements for node in (source, target)}
    named = {node for node in nodes if isinstance(node, URIRef) and not node.startswith("http://www.w3.org/")}
    retired = {node for node, flag in graph.subject_objects(OWL.deprecated) if str(flag) in ("true", "1")} & named
    kept = named - retired
    foreign = sum(min(words.ranked(node, LABELS), default=(OWN,))[0] > UNTAGGED for node in kept)
    counts = {
        "Concepts with no name in the library's language, which keep one in another": foreign,
        "Concepts that are marked as deprecated, and left out": len(retired),
        "Other ontologies that it refers to, which are not fetched": len(set(graph.objects(None, OWL.imports))),
    }
    relations = (Relation(key_of(str(source)), name, key_of(str(target))) for source, name, target in statements)
    notes = (f"{what}: {count:,}." for what, count in counts.items() if count)
    return checked(assemble(map(words.concept, kept), relations, notes))


def answer(content: bytes, language: str) -> dict[str, Any] | str:
    """For the sandbox: the ontology as JSON, or what is wrong with the file."""
    try:
        return read_rdf(content, language).to_json()
    except OntologyError as error:
        return str(error)


def _statements(graph: Graph, words: "_Words", classes: set[Node]) -> Iterator[tuple[Node, str, Node]]:
    for link, (name, is_reversed) in STANDARD.items():
        for subject, thing in graph.subject_objects(link):
            yield (thing, name, subject) if is_reversed else (subject, name, thing)
    for individual, kind in graph.subject_objects(RDF.type):
        if kind in classes and not str(kind).startswith("http://www.w3.org/"):
            yield kind, NARROWER, individual
    for restriction, restricted in graph.subject_objects(OWL.onProperty):
        for how in (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.onClass):
            if target := graph.value(restriction, how):
                for source in graph.subjects(RDFS.subClassOf, restriction):
                    yield source, words.label(restricted), target
    for declared in set(graph.subjects(RDF.type, OWL.ObjectProperty)) - set(STANDARD):
        name = words.label(declared)
        pairs = [
            *graph.subject_objects(declared),
            (graph.value(declared, RDFS.domain), graph.value(declared, RDFS.range)),
        ]
        yield from ((source, name, target) for source, target in pairs if source and target)


class _Words:
    def __init__(self, graph: Graph, language: str) -> None:
        self.graph = graph
        self.ranks = {"en": ENGLISH, "": UNTAGGED, "no" if language == "nb" else language: OWN, language: OWN}

    def ranked(self, node: Node, properties: tuple[URIRef, ...]) -> list[tuple[int, int, str]]:
        """Each text after the rank of its language and of its property, the best first."""
        found = []
        for place, link in enumerate(properties):
            for value in self.graph.objects(node, link):
                # A label or a note may be a resource that holds its text.
                held = (each for form in (XL.literalForm, RDF.value) for each in self.graph.objects(value, form))
                for text in [value] if isinstance(value, Literal) else held:
                    if isinstance(text, Literal) and text.strip():
                        language = (text.language or "").lower().partition("-")[0]
                        found.append((self.ranks.get(language, OTHER), place, str(text)))
        return sorted(found)

    def label(self, node: Node) -> str:
        if labels := self.ranked(node, LABELS):
            return tidy(labels[0][2])
        name = unquote(re.split(r"[/#:]", str(node).rstrip("/#"))[-1])
        return tidy(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower() or str(node))

    def concept(self, node: Node) -> Concept:
        label, definitions = self.label(node), self.ranked(node, DEFINITIONS)
        names = dict.fromkeys(tidy(text) for rank, _, text in self.ranked(node, LABELS + SYNONYMS) if rank <= UNTAGGED)
        return Concept(
            key_of(str(node)),
            label,
            tidy(definitions[0][2], DEFINITION_LENGTH) if definitions and definitions[0][0] < OTHER else "",
            [name for name in names if name != label][:MOST_SYNONYMS],
            is_stub=not self.ranked(node, LABELS),
        )
