"""Turtle and RDF/XML to statements, within limits, and with no look at anything outside the file.

rdflib's parsers for these two follow no `owl:imports`. Its JSON-LD parser fetches contexts, so the format is never left
for rdflib to choose.
"""

import re
from contextlib import suppress
from typing import Any, Self
from xml.parsers import expat

import rdflib
from bs4 import UnicodeDammit

from eduadapt import limits
from feedback.ontologies.ontology import OntologyError

# Without a base, rdflib resolves relative names against the server's working folder.
BASE = "https://ontology.invalid/"
XML = re.compile(r"<(\?xml|!|[\w:.-]+\s)")
JSON = re.compile(r'(\[\s*)?\{\s*"')
OWL_XML = re.compile(r"<(owl:)?Ontology\s[^>]*ontologyIRI")
EXPORT = "Export the part that you need."
CONVERT = "Save it as Turtle or RDF/XML."

# Normalising would write out a number such as 1e999999999 in full.
rdflib.NORMALIZE_LITERALS = False


class _LimitedGraph(rdflib.Graph):
    def __init__(self) -> None:
        super().__init__(store="SimpleMemory", bind_namespaces="none")
        self.room = limits.MAX_STATEMENTS

    def add(self, triple: Any) -> Self:
        self.room -= 1
        if self.room < 0:
            raise OntologyError(f"The file has more than {limits.MAX_STATEMENTS:,} statements. {EXPORT}")
        return super().add(triple)


def parse(content: bytes) -> rdflib.Graph:
    text = (UnicodeDammit(content, user_encodings=["utf-8"]).unicode_markup or "").strip()
    if JSON.match(text):
        raise OntologyError(f"JSON-LD is not read, because it can depend on files elsewhere. {CONVERT}")
    if OWL_XML.search(text[:2000]):
        raise OntologyError(f"This is OWL/XML, which is not read. {CONVERT}")
    is_xml, graph = bool(XML.match(text)), _LimitedGraph()
    if is_xml:
        _check_entities(text)
    try:
        graph.parse(data=re.sub(r"\r\n?", "\n", text) + "\n", format="xml" if is_xml else "turtle", publicID=BASE)
    except (OntologyError, MemoryError):
        raise
    # The parsers raise errors of every kind on a damaged file.
    except Exception as error:
        line = re.search(r"(?:at line |^\S*?:)(\d+)", str(error))
        place = f" near line {line[1]}" if line else ""
        raise OntologyError(f"This is not valid {'RDF/XML' if is_xml else 'Turtle'}{place}. {CONVERT}") from error
    return graph


def _check_entities(text: str) -> None:
    """Ontology editors shorten namespaces with entities, so plain ones are let through."""
    lengths: dict[str, int] = {}

    def declared(name: str, is_parameter: bool, value: str | None, *source: object) -> None:
        if is_parameter or value is None or "&" in value:
            raise OntologyError(f"An XML entity in the file refers to another file or entity. {CONVERT}")
        lengths.setdefault(name, len(value))

    def ended() -> None:
        if sum(lengths.get(use[1], 0) for use in re.finditer(r"&([^&;]+);", text)) > limits.MAX_ONTOLOGY_BYTES:
            most = limits.MAX_ONTOLOGY_BYTES // limits.MEGABYTE
            raise OntologyError(f"With its XML entities written out, the file is larger than {most} MB. {EXPORT}")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.EndDoctypeDeclHandler = declared, ended
    # rdflib reports bad XML.
    with suppress(expat.ExpatError):
        parser.Parse(text, True)
