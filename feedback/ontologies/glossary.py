"""The concepts of a glossary: a row for each term."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from feedback.ontologies.ontology import (
    DEFINITION_LENGTH,
    MOST_SYNONYMS,
    NARROWER,
    RELATED,
    Concept,
    Ontology,
    Relation,
    assemble,
    checked,
    key_of,
    tidy,
)


@dataclass(frozen=True)
class Entry:
    """`broader`, `related` and `synonyms` may each list several names."""

    term: str
    definition: str = ""
    broader: str = ""
    related: str = ""
    synonyms: str = ""


def read_glossary(entries: Sequence[Entry]) -> Ontology:
    """A term that has two definitions is two concepts. A name without a row of its own becomes a concept too."""
    concepts: list[Concept] = []
    keys: dict[str, str] = {}
    for entry in entries:
        label, definition = tidy(entry.term), tidy(entry.definition, DEFINITION_LENGTH)
        key = key_of(f"{_folded(label)} {definition}")
        keys.setdefault(_folded(label), key)
        concepts.append(Concept(key, label, definition, _names(entry.synonyms)[:MOST_SYNONYMS]))

    def key_for(name: str) -> str:
        if _folded(name) not in keys:
            keys[_folded(name)] = key_of(f"{_folded(name)} ")
            concepts.append(Concept(keys[_folded(name)], name, is_stub=True))
        return keys[_folded(name)]

    relations = []
    for entry, concept in zip(entries, concepts[:], strict=True):
        # A comma is more often part of a heading's name, as in "Work, energy and power".
        relations += [Relation(key_for(name), NARROWER, concept.key) for name in _names(entry.broader, r"[;|\n]")]
        relations += [Relation(concept.key, RELATED, key_for(name)) for name in _names(entry.related)]
    return checked(assemble(concepts, relations))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _names(cell: str, separators: str = r"[;|\n,]") -> list[str]:
    return list(filter(None, map(tidy, re.split(separators, cell))))
