"""The topics of documents that the model may never have seen, by gensim's variational LDA."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from gensim.models import LdaModel
from gensim.utils import FakeDict
from scipy.sparse import csr_array

from feedback.topics.corpus import Corpus
from feedback.topics.model import Floats, TopicModel

Bag = list[tuple[int, float]]


def infer(model: TopicModel, texts: Iterable[str]) -> Floats:
    """(texts, topics): each text's mixture, which sums to 1. A text with no known term gets every topic equally.

    A text's mixture does not depend on the others, and is what `fit` gave it if it was among those texts.
    """
    return mixtures_of(model, bags(Corpus.read(texts, model.language, model.vocabulary, grow=False).weights))


def mixtures_of(model: TopicModel, documents: Iterable[Bag]) -> Floats:
    if model.topics == 1:
        return np.ones((sum(1 for _ in documents), 1), np.float32)
    lda, rows = as_gensim(model.counts), []
    for bag in documents:
        # gensim starts each document from a random guess.
        lda.random_state.seed(0)
        amounts = lda.inference([bag])[0][0]
        rows.append(amounts / amounts.sum())
    return np.array(rows, np.float32).reshape(-1, model.topics)


def as_gensim(counts: Floats) -> LdaModel:
    lda = LdaModel(
        num_topics=len(counts),
        id2word=FakeDict(counts.shape[1]),
        eta=0.1,
        gamma_threshold=0.01,
        random_state=0,
        # In single precision, gensim's guard against dividing by zero outweighs a rare term.
        dtype=np.float64,
    )
    lda.state.sstats[:] = counts
    lda.sync_state()
    return lda


def bags(weights: csr_array) -> Iterator[Bag]:
    """Each row as gensim takes a document."""
    for start, end in pairwise(weights.indptr):
        yield list(zip(weights.indices[start:end].tolist(), weights.data[start:end].tolist(), strict=True))
