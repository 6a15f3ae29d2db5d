"""Texts as a matrix with a row for each document and a column for each term."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction.text import TfidfTransformer

from feedback.topics.lemmas import COMMON, count_terms, zipf

MAX_TERMS = 20_000
# Below this many documents, it means little that a term is in one of them or in all.
FEW_DOCUMENTS = 30
UBIQUITOUS = 0.8
NEIGHBOURS, RELATED = 10, 0.08


@dataclass(frozen=True)
class Corpus:
    terms: Sequence[str]
    # (documents, terms): how much each use of a term says, added up.
    weights: csr_array

    @classmethod
    def read(cls, texts: Iterable[str], language: str, terms: Sequence[str] = (), *, grow: bool = True) -> Self:
        """The first columns are `terms`. Any other term gets a new column if `grow`, and is otherwise passed over."""
        index = {term: column for column, term in enumerate(terms)}
        columns, counts, ends = array("i"), array("f"), array("i", [0])
        for text in texts:
            for term, count in count_terms(text, language).items():
                if grow or term in index:
                    columns.append(index.setdefault(term, len(index)))
                    counts.append(count)
            ends.append(len(columns))
        used = np.unique(columns)
        terms, rarity = list(index), np.zeros(len(index))
        # A word that is nearly common, such as "however", says less; and so does a word's tenth use in one text.
        rarity[used] = np.clip([COMMON + 0.2 - zipf(terms[column], language) for column in used], 0, 1)
        weights = (1 + np.log(counts)) * rarity[columns]
        return cls(terms, csr_array((weights, np.array(columns), np.array(ends)), shape=(len(ends) - 1, len(terms))))

    def with_related(self, background: Iterable[str], language: str) -> "Corpus":
        """These documents, then the few of `background` that are most like each. The rest would only dilute them."""
        others = Corpus.read(background, language, self.terms)
        if not others.weights.nnz:
            return self
        size = self.weights.shape[0]
        own = csr_array((self.weights.data, self.weights.indices, self.weights.indptr), shape=(size, len(others.terms)))
        joint = csr_array(vstack([own, others.weights], format="csr"))
        unit = tf_idf(joint)
        candidates = unit[size:].T.tocsr()
        rows = set(range(size))
        for row in range(size):
            cosines = (unit[[row]] @ candidates).toarray().ravel()
            nearest = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
            rows.update(size + nearest[cosines[nearest] >= RELATED])
        return Corpus(others.terms, joint[sorted(rows)])

    def filtered(self) -> "Corpus":
        """With only the terms that can tell groups of documents apart, in alphabetical order."""
        documents = np.count_nonzero(np.diff(self.weights.indptr))
        spread = np.bincount(self.weights.indices, minlength=len(self.terms))
        totals = self.weights.sum(axis=0)
        useful = spread > 0
        if documents >= FEW_DOCUMENTS:
            telling = ((spread > 1) | (totals > 1)) & (spread <= UBIQUITOUS * documents)
            useful = telling if telling.any() else useful
        heaviest = np.flatnonzero(useful)[np.argsort(-totals[useful], kind="stable")[:MAX_TERMS]]
        kept = np.array(sorted(heaviest, key=self.terms.__getitem__), dtype=int)
        return Corpus([self.terms[column] for column in kept], self.weights[:, kept])


def tf_idf(weights: csr_array) -> csr_array:
    """Rows of length 1, in which a term that many documents have weighs less."""
    return csr_array(TfidfTransformer().fit_transform(weights))
