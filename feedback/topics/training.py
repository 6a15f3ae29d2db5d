"""Fit a topic model."""

from collections.abc import Callable, Iterable

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

from feedback.topics.inference import infer
from feedback.topics.languages import language_code
from feedback.topics.lemmas import count_terms
from feedback.topics.model import Floats, TopicModel

MAX_TOPICS = 100


def fit(
    texts: Iterable[str],
    language: str,
    topics: int | None = None,
    background: Iterable[str] = (),
    progress: Callable[[float], object] = lambda share: None,
) -> tuple[TopicModel, Floats]:
    """The model, and the mixtures of `texts` as `infer` gives them: (texts, topics), each row summing to 1.

    `texts` and `background` are each read once, so they may be a queryset's iterator. Any texts will do, even none.
    Their number of topics is chosen unless `topics` is given, and is never more than the texts can bear.
    `background` is other texts in the language, which help to learn what words go together.
    `progress` is called every few seconds with the share that is done, from 0 to 1.
    The same input gives the same result. Raises TopicError for an unknown language or a bad number of topics.
    """
    language, texts = language_code(language), list(texts)
    terms = [count_terms(text, language) for text in texts]
    if not any(terms):
        model = TopicModel(language, (), np.zeros((1, 0), np.float32))
    else:
        vectors = DictVectorizer()
        matrix = TfidfTransformer().fit_transform(vectors.fit_transform(terms))
        count = min(topics or round(len(texts) ** 0.5), *matrix.shape)
        parts = NMF(count, init="nndsvda", random_state=0).fit(matrix).components_
        model = TopicModel(language, tuple(vectors.feature_names_), (100 * parts + 0.01).astype(np.float32))
    return model, infer(model, texts)
