"""A library's concepts, with the topics and documents that each belongs to."""

import io
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from feedback.ontologies.ontology import HIERARCHY, Ontology, Relation

# A document with less weight than this only mentions a concept. It is linked where no document does more.
ABOUT = 0.38


@dataclass(frozen=True, eq=False)
class Links:
    """Concepts are known by their keys. Terms that stand in for concepts are in `ontology` too."""

    ontology: Ontology
    topics: list[list[str]]  # each topic's concepts, the most salient first
    last_document: int  # the highest id that was looked at
    # The documents of the concept in place i are those from starts[i] up to starts[i + 1].
    starts: NDArray[np.int_]
    document_ids: NDArray[np.int_]
    weights: NDArray[np.float32]  # from 0 to 1: how far the document is about the concept

    def documents(self, key: str) -> tuple[NDArray[np.int_], NDArray[np.float32]]:
        """Ids and weights."""
        place = self.ontology.places[key]
        own = slice(*self.starts[place : place + 2])
        return self.document_ids[own], self.weights[own]

    @cached_property
    def relations(self) -> defaultdict[str, list[Relation]]:
        """By key, those that start or end at a concept."""
        found = defaultdict(list)
        for relation in self.ontology.relations:
            found[relation.source].append(relation)
            found[relation.target].append(relation)
        return found

    def companions(self, key: str, count: int) -> list[str]:
        """The concepts whose documents are most nearly the same, other than headings over narrower concepts."""
        sizes = np.diff(self.starts)
        is_shared = np.isin(self.document_ids, self.documents(key)[0])
        shared = np.diff(np.append(0, np.cumsum(self.weights * is_shared, dtype=float))[self.starts])
        scores = shared / np.sqrt(sizes + 2)
        best = (
            self.ontology.concepts[place].key for place in np.argsort(-scores, kind="stable")[:200] if scores[place]
        )
        return [each for each in best if each != key and each not in self._headings][:count]

    @cached_property
    def _headings(self) -> set[str]:
        return {each.source for each in self.ontology.relations if each.name in HIERARCHY}

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        records = json.dumps([self.ontology.to_json(), self.topics, self.last_document]).encode()
        arrays = (self.starts, self.document_ids, self.weights)
        np.savez_compressed(file, np.frombuffer(records, np.uint8), *arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(stored)) as file:
            records, *arrays = file.values()
        ontology, topics, last_document = json.loads(records.tobytes())
        return cls(Ontology.from_json(ontology), topics, last_document, *arrays)
