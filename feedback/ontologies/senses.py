"""Find an ontology's names in text, and tell which concept a name means there.

Each concept has a unigram model of the words around it: those of its own names and definition, and those met on a short
random walk through its neighbours. The sense under which the context is likeliest wins. This is Lesk's method with
extended glosses (Banerjee and Pedersen, 2003), scored as naive Bayes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from feedback.ontologies.ontology import HIERARCHY, Concept, Ontology
from feedback.topics.lemmas import count_terms, lemmas, zipf

Name = tuple[str, ...]  # lemmas
STEPS = 6
LONGEST_NAME = 6
# A word that the language's frequency list lacks counts as one in ten million.
RAREST = 2.0
BRACKETS = re.compile(r"\(([^()]*)\)")


class Senses:
    """Concepts are known by their places in the ontology's list."""

    def __init__(self, ontology: Ontology, language: str) -> None:
        self.language = language
        self.meanings: dict[Name, list[int]] = {}
        for place, concept in enumerate(ontology.concepts):
            for name in self._names(concept):
                self.meanings.setdefault(name, []).append(place)
        self._beginnings = {name[:length] for name in self.meanings for length in range(1, len(name) + 1)}
        glosses = (" ".join([each.label, *each.synonyms, each.definition]) for each in ontology.concepts)
        vectorizer = DictVectorizer()
        # The empty term keeps the matrix from having no columns.
        counts = vectorizer.fit_transform({"": 0, **count_terms(gloss, language)} for gloss in glosses)
        self._columns: dict[str, int] = vectorizer.vocabulary_
        self._glosses = normalize(counts, norm="l1").tocsc()
        self._walk = _walk(ontology)

    def name(self, label: str) -> Name:
        return tuple(lemmas(BRACKETS.sub(" ", label), self.language))

    def _names(self, concept: Concept) -> set[Name]:
        """ "Gross domestic product (GDP)" has two. A word as common as "time" names nothing."""
        labels = [concept.label, *concept.synonyms, *filter(str.isupper, BRACKETS.findall(concept.label))]
        names = {self.name(label) for label in labels}
        return {
            name
            for name in names
            if 1 < len(name) <= LONGEST_NAME or (len(name) == 1 and count_terms(name[0], self.language))
        }

    def mentions(self, text: str) -> Counter[Name]:
        """The longest name counts, so "cell wall" is no mention of "cell"."""
        return Counter(self._scan(tuple(lemmas(text, self.language))))

    def _scan(self, words: Name) -> Iterator[Name]:
        free = 0
        for start, word in enumerate(words):
            if start >= free and (word,) in self._beginnings:
                end = start + 1
                while end <= len(words) and words[start:end] in self._beginnings:
                    if words[start:end] in self.meanings:
                        free = end
                    end += 1
                if free > start:
                    yield words[start:free]

    def support(self, context: Mapping[str, float]) -> NDArray[np.float64]:
        """For each concept, how much likelier these weighted lemmas are near it than anywhere. 0 is no support."""
        terms = [term for term in context if term in self._columns]
        met = self._glosses[:, [self._columns[term] for term in terms]].toarray()
        near = met.copy()
        for _ in range(STEPS):
            met = self._walk @ met
            near += met
        anywhere = np.array([10 ** (max(zipf(term, self.language), RAREST) - 9) for term in terms])
        support: NDArray[np.float64] = np.log1p(near / (STEPS + 1) / anywhere) @ [context[term] for term in terms]
        return support

    def choose(self, name: Name, support: NDArray[np.float64]) -> int:
        return max(self.meanings[name], key=support.__getitem__)


def _walk(ontology: Ontology) -> csr_array:
    """The chances of one step. Up, down and sideways are equally likely, or a wide concept would never be left."""
    places, size = {each.key: place for place, each in enumerate(ontology.concepts)}, len(ontology.concepts)

    def joined(is_hierarchy: bool) -> csr_array:
        pairs = [
            (places[each.source], places[each.target])
            for each in ontology.relations
            if (each.name in HIERARCHY) == is_hierarchy
        ]
        return csr_array((np.ones(len(pairs)), np.array(pairs, dtype=np.int32).reshape(-1, 2).T), shape=(size, size))

    down, across = joined(True), joined(False)
    steps = sum(normalize(way, norm="l1") for way in (down, down.T, across + across.T))
    # A concept with no neighbours stays where it is.
    return csr_array(normalize(steps + 1e-9 * eye_array(size), norm="l1"))
