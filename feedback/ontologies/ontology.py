"""An ontology as plain records, whatever it was read from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from eduadapt import limits
from eduadapt.storing import Storable

# The source of these two is the wider concept. Any other relation is named in the ontology's own words.
NARROWER, SUBCLASS = ":narrower", ":subclass"
HIERARCHY = (NARROWER, SUBCLASS)
RELATED = ":related"
LABEL_LENGTH, DEFINITION_LENGTH, MOST_SYNONYMS = 200, 1_000, 30
UNSTORABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


class OntologyError(ValueError):
    """A file cannot be taken. The message is for the user."""


def key_of(identity: str) -> str:
    """A short name for addresses, which stays the same from one import to the next."""
    return sha256(identity.encode(errors="replace")).hexdigest()[:16]


def tidy(words: str, length: int = LABEL_LENGTH) -> str:
    line = UNSTORABLE.sub("", " ".join(words[: 2 * length].split()))
    return line if len(line) <= length else line[: length - 1] + "…"


@dataclass(frozen=True)
class Concept:
    key: str
    label: str
    definition: str = ""
    synonyms: list[str] = field(default_factory=list)
    # Its file only refers to it, so another file may know it better.
    is_stub: bool = False


@dataclass(frozen=True, order=True)
class Relation:
    source: str
    name: str
    target: str


@dataclass(frozen=True)
class Ontology(Storable):
    concepts: list[Concept]
    relations: list[Relation]
    # What the user should know about how the file was read.
    notes: list[str] = field(default_factory=list)

    @cached_property
    def places(self) -> dict[str, int]:
        """By key, each concept's place in the list."""
        return {each.key: place for place, each in enumerate(self.concepts)}


def assemble(concepts: Iterable[Concept], relations: Iterable[Relation], notes: Iterable[str] = ()) -> Ontology:
    """In a fixed order, with nothing twice and no loose ends. Of two concepts with one key, the later counts."""
    known = {each.key: each for each in sorted(concepts, key=lambda each: not each.is_stub)}
    kept = {
        Relation(each.target, RELATED, each.source) if each.name == RELATED and each.source > each.target else each
        for each in relations
        if each.source in known and each.target in known and each.source != each.target
    }
    ordered = sorted(known.values(), key=lambda each: (each.label.casefold(), each.key))
    return Ontology(ordered, sorted(kept), list(notes))


def checked(ontology: Ontology) -> Ontology:
    if not ontology.concepts:
        raise OntologyError("The file has no concepts: no SKOS concepts, OWL classes or rows of terms.")
    if len(ontology.concepts) > limits.MAX_CONCEPTS or len(ontology.relations) > limits.MAX_RELATIONS:
        raise OntologyError(
            f"The file has more than {limits.MAX_CONCEPTS:,} concepts or {limits.MAX_RELATIONS:,} relations. "
            "Export the part that you need."
        )
    return ontology
