"""The topics of documents that the model may never have seen."""

from collections.abc import Iterable

import numpy as np

from feedback.topics.lemmas import count_terms
from feedback.topics.model import Floats, TopicModel


def infer(model: TopicModel, texts: Iterable[str]) -> Floats:
    """(texts, topics): each text's mixture, which sums to 1. A text with no known term gets every topic equally.

    A text's mixture does not depend on the others, and is what `fit` gave it if it was among those texts.
    """
    index = {term: column for column, term in enumerate(model.vocabulary)}
    shares = model.counts / model.counts.sum(axis=0)
    rows = [
        0.1 + shares[:, [index[t] for t in count_terms(text, model.language) if t in index]].sum(1) for text in texts
    ]
    mixtures = np.array(rows, dtype=np.float32).reshape(-1, model.topics)
    return mixtures / mixtures.sum(axis=1, keepdims=True)
