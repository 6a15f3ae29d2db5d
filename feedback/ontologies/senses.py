"""Find an ontology's names in text, and tell which concept a name means there.

Each concept has a unigram model of the words around it: those of its own names and definition, and those met on a short
random walk through its neighbours. The sense under which the context is likeliest wins. This is Lesk's method with
extended glosses (Banerjee and Pedersen, 2003), scored as naive Bayes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from feedback.ontologies.ontology import HIERARCHY, Concept, Ontology
from feedback.topics.lemmas import count_terms, lemma, words, zipf

Name = tuple[str, ...]  # lemmas
STEPS = 6
LONGEST_NAME = 6
# A word that the language's frequency list lacks counts as one in ten million.
RAREST = 2.0
# On the Zipf scale, and as a share of a concept's support in its best context.
EVERYDAY, AT_HOME = 3.5, 0.5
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
        return tuple(_form(word, self.language) for word in words(BRACKETS.sub(" ", label)))

    def _names(self, concept: Concept) -> set[Name]:
        """An abbreviation in brackets is a name too. A word as common as "time" names nothing."""
        labels = [concept.label, *concept.synonyms, *filter(str.isupper, BRACKETS.findall(concept.label))]
        names = {self.name(label) for label in labels}
        return {
            name
            for name in names
            if 1 < len(name) <= LONGEST_NAME or (len(name) == 1 and count_terms(name[0], self.language))
        }

    def mentions(self, written: Iterable[str]) -> Counter[Name]:
        """Among a text's words. The longest name counts, so "cell wall" is no mention of "cell"."""
        return Counter(self._scan(tuple(_form(word, self.language) for word in written)))

    def _scan(self, forms: Name) -> Iterator[Name]:
        free = 0
        for start, word in enumerate(forms):
            if start >= free and (word,) in self._beginnings:
                end = start + 1
                while end <= len(forms) and forms[start:end] in self._beginnings:
                    if forms[start:end] in self.meanings:
                        free = end
                    end += 1
                if free > start:
                    yield forms[start:free]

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

    def choose(self, name: Name, support: NDArray[np.float64], mixtures: NDArray[np.floating]) -> NDArray[np.int_]:
        """What a name means in each row of `mixtures` (uses, contexts), given `support` (contexts, concepts).

        An everyday word far from its concept's best context means none of them, and gets -1: "work" in a text on wages.
        """
        candidates = support[:, self.meanings[name]]
        scores = mixtures @ candidates
        best = scores.argmax(axis=1)
        is_everyday = len(name) == 1 and zipf(name[0], self.language) >= EVERYDAY
        is_astray = is_everyday & (scores.max(axis=1) < AT_HOME * candidates.max(axis=0)[best])
        return np.where(is_astray, -1, np.array(self.meanings[name])[best])


@lru_cache(maxsize=300_000)
def _form(word: str, language: str) -> str:
    """The lemma, except that English nouns in -ing stay apart from their verbs: "layering" is not every "layer"."""
    if not word or (language == "en" and word.lower().endswith(("ing", "ings"))):
        return word.lower().removesuffix("s")
    return lemma(word, language)


def _walk(ontology: Ontology) -> csr_array:
    """The chances of one step. Up, down and sideways are equally likely, or a wide concept would never be left."""
    down, across = adjacency(ontology, of_hierarchy=True), adjacency(ontology, of_hierarchy=False)
    steps = sum(normalize(way, norm="l1") for way in (down, down.T, across + across.T))
    # A concept with no neighbours stays where it is.
    return csr_array(normalize(steps + 1e-9 * eye_array(len(ontology.concepts)), norm="l1"))


def adjacency(ontology: Ontology, *, of_hierarchy: bool) -> csr_array:
    """(sources, targets): the relations from wider to narrower concepts, or all the others."""
    places, size = ontology.places, len(ontology.concepts)
    chosen = (each for each in ontology.relations if (each.name in HIERARCHY) == of_hierarchy)
    pairs = np.array([(places[each.source], places[each.target]) for each in chosen], dtype=np.int32).reshape(-1, 2)
    return csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
