"""Fit a topic model."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np
from gensim.utils import chunkize_serial
from scipy.sparse import csr_array

from feedback.topics.corpus import Corpus
from feedback.topics.inference import as_gensim, bags, mixtures_of
from feedback.topics.languages import language_code
from feedback.topics.model import LEAST_USE, Floats, TopicError, TopicModel
from feedback.topics.start import first_mixtures, most_topics

MAX_TOPICS = 100
MAX_BACKGROUND = 20_000
# A library of this size learns enough from itself.
SELF_SUFFICIENT = 2_000
START_DOCUMENTS = 5_000
# A pass over a large library sees more documents than several over a small one.
MOST_PASSES, DOCUMENTS_SEEN = 3, 20_000
CHUNK = 500

Item = TypeVar("Item")
Progress = Callable[[float], object]


def fit(
    texts: Iterable[str],
    language: str,
    topics: int | None = None,
    background: Iterable[str] = (),
    progress: Progress = lambda share: None,
    seed: int = 0,
) -> tuple[TopicModel, Floats]:
    """The model, and the mixtures of `texts` as `infer` gives them: (texts, topics), each row summing to 1.

    `texts` and `background` are each read once, so they may be a queryset's iterator. Any texts will do, even none.
    Their number of topics is chosen unless `topics` is given, and is never more than the texts can bear.
    `background` is other texts in the language. Those that resemble `texts` help to learn what words go together.
    `progress` is called every few seconds with the share that is done, from 0 to 1.
    The same input gives the same result. Raises TopicError for an unknown language or a bad number of topics.
    """
    language = language_code(language)
    if topics is not None and not 1 <= topics <= MAX_TOPICS:
        raise TopicError(f"The number of topics must be from 1 to {MAX_TOPICS}.")
    corpus = Corpus.read(_reporting(texts, progress, 0, 0.3, DOCUMENTS_SEEN), language)
    size, with_words = corpus.weights.shape[0], int(np.count_nonzero(np.diff(corpus.weights.indptr)))
    if not with_words:
        return TopicModel(language, (), np.zeros((1, 0), np.float32)), np.ones((size, 1), np.float32)
    if with_words < SELF_SUFFICIENT:
        others = _reporting(islice(background, MAX_BACKGROUND), progress, 0.3, 0.4, MAX_BACKGROUND)
        corpus = corpus.with_related(others, language)
    corpus = corpus.filtered()

    progress(0.4)
    filled = np.flatnonzero(np.diff(corpus.weights.indptr))
    sample = corpus.weights[np.sort(np.random.default_rng(seed).permutation(filled)[:START_DOCUMENTS])]
    start = first_mixtures(sample, topics and min(topics, with_words), most_topics(with_words), seed)
    counts = _refined((start.T @ sample * len(filled) / len(start)).astype(np.float32), corpus.weights, progress)

    # A topic that lost all its terms to the others could be neither shown nor named.
    counts = counts[counts.max(axis=1) >= min(LEAST_USE, counts.max())]
    model = TopicModel(language, tuple(corpus.terms), counts[np.argsort(-counts.sum(axis=1), kind="stable")])
    mixtures = mixtures_of(model, _reporting(bags(corpus.weights[:size]), progress, 0.8, 1, size))
    progress(1)
    return model, mixtures


def _refined(counts: Floats, weights: csr_array, progress: Progress) -> Floats:
    """Batch LDA. gensim's own `update` blends in chunks as they come, so it depends on the order of documents."""
    size = weights.shape[0]
    passes = min(MOST_PASSES, max(1, DOCUMENTS_SEEN // size))
    steps = np.linspace(0.5, 0.8, passes + 1).tolist()
    for done in range(passes):
        lda, counts = as_gensim(counts), np.zeros_like(counts)
        for chunk in chunkize_serial(_reporting(bags(weights), progress, steps[done], steps[done + 1], size), CHUNK):
            counts += lda.inference(chunk, collect_sstats=True)[1]
    return counts


def _reporting(items: Iterable[Item], progress: Progress, start: float, end: float, expected: int) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        if done % CHUNK == 0:
            progress(start + (end - start) * min(done / expected, 1))
        yield item
