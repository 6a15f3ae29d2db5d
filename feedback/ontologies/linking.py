"""Link a library's topics and documents to the concepts of its ontology."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from feedback.ontologies.links import ABOUT, Links
from feedback.ontologies.ontology import Concept, Ontology, key_of
from feedback.ontologies.senses import Name, Senses, adjacency
from feedback.topics import Floats, TopicModel
from feedback.topics.lemmas import lemma, lemmas, words, zipf
from feedback.topics.model import DISTINCTNESS

CONTEXT_TERMS = 100
CONCEPTS_PER_TOPIC = 20
# A topic with fewer concepts than this is filled up with its own terms.
FEWEST_CONCEPTS = 6
# A concept belongs to a topic that has at least this share of its use in the topic that uses it most.
OWN_SHARE = 0.5
# It must also be used this much, beside the topic's salient terms. An ontology of another subject then links little.
SALIENT_SHARE = 0.1
# In mentions: one in a title, and one of a narrower concept, up to this many levels down.
IN_TITLE, OF_NARROWER, LEVELS = 3, 0.3, 3
WORDS_PER_MENTION = 250


@dataclass(frozen=True)
class Source:
    id: int
    title: str
    text: str
    mixture: Floats


def link(ontology: Ontology, topics: TopicModel, sources: Iterable[Source]) -> Links:
    """The sense of a name in a document is the one that the other terms of the document's topics support best."""
    senses = Senses(ontology, topics.language) if ontology.concepts else None
    salient = topics.salient_terms()
    terms = sorted({term for each in salient for term in each})
    names = list(senses.meanings) if senses else []
    ids, lengths, mixtures, counts = _count(sources, topics, senses, [*names, *terms])

    term_rows = {term: len(names) + place for place, term in enumerate(terms)}
    spread = counts[:0]
    concepts: list[list[str]] = [[] for _ in salient]
    if senses:
        uses = spread = narrower = _resolve(senses, topics, counts, mixtures, len(ontology.concepts))
        used = counts.log1p() @ mixtures
        usual = [np.median([used[term_rows[term], topic] for term in own] or 0) for topic, own in enumerate(salient)]
        concepts = list(_salient_concepts(ontology, topics.language, uses.log1p() @ mixtures, np.array(usual)))
        down = adjacency(ontology, of_hierarchy=True)
        for _ in range(LEVELS):
            narrower = down @ narrower
            spread = spread + OF_NARROWER * narrower

    stand_ins: dict[str, Concept] = {}
    for keys, own_terms in zip(concepts, salient, strict=True):
        taken = {
            word for key in keys for word in lemmas(ontology.concepts[ontology.places[key]].label, topics.language)
        }
        for term in [each for each in own_terms if each not in taken] if len(keys) < FEWEST_CONCEPTS else ():
            keys.append(stand_ins.setdefault(term, Concept(key_of(f":{term}"), term)).key)
    rows = np.array([term_rows[term] for term in stand_ins], dtype=int)
    about = _aboutness(csr_array(vstack([spread, counts[rows]])), lengths)
    whole = Ontology([*ontology.concepts, *stand_ins.values()], ontology.relations)
    return Links(whole, concepts, int(ids.max(initial=0)), about.indptr.astype(int), ids[about.indices], about.data)


def _count(
    sources: Iterable[Source], topics: TopicModel, senses: Senses | None, wanted: Sequence[Name | str]
) -> tuple[NDArray[np.int_], NDArray[np.int_], Floats, csr_array]:
    """The documents' ids, lengths and mixtures, and (wanted, documents): how often each name or term occurs."""
    rows = {each: row for row, each in enumerate(wanted)}
    ids, lengths, mixtures = [], [], []
    found, counts, ends = array("i"), array("f"), array("i", [0])
    for source in sources:
        # The empty word keeps a name from running on from the title.
        written = [*words(source.title), ""] * IN_TITLE + words(source.text)
        met: Counter[Name | str] = Counter()
        for word, count in Counter(written).items():
            if word and (term := lemma(word, topics.language)) in rows:
                met[term] += count
        met.update(senses.mentions(written) if senses else ())
        found.extend(map(rows.__getitem__, met))
        counts.extend(met.values())
        ends.append(len(found))
        ids.append(source.id)
        lengths.append(len(written))
        mixtures.append(source.mixture)
    matrix = csr_array((np.array(counts), np.array(found), np.array(ends)), shape=(len(ids), len(wanted)))
    return np.array(ids, dtype=int), np.array(lengths), np.reshape(mixtures, (-1, topics.topics)), matrix.T.tocsr()


def _resolve(senses: Senses, topics: TopicModel, counts: csr_array, mixtures: Floats, size: int) -> csr_array:
    """(concepts, documents), from counts whose first rows are the names of `senses`."""
    support = np.array([senses.support(context) for context in _contexts(topics)])
    meant = np.full(counts.nnz, -1)
    for name, start, end in zip(senses.meanings, counts.indptr, counts.indptr[1:], strict=False):
        if end > start:
            meant[start:end] = senses.choose(name, support, mixtures[counts.indices[start:end]])
    kept = meant >= 0
    return csr_array((counts.data[kept], (meant[kept], counts.indices[kept])), shape=(size, len(mixtures)))


def _contexts(topics: TopicModel) -> Iterator[dict[str, float]]:
    """Each topic's salient terms, with weights that fall with their rank and add up to 1."""
    for terms in topics.salient_terms(CONTEXT_TERMS):
        weights = 1 / (np.arange(len(terms)) + 10)
        yield dict(zip(terms, weights / weights.sum(), strict=True))


def _salient_concepts(ontology: Ontology, language: str, used: Floats, usual: Floats) -> Iterator[list[str]]:
    """From `used` (concepts, topics) and the `usual` use of each topic's salient terms.

    They are ranked as those terms are, except that a phrase or a rare word is used less and says more.
    """
    labels = [each.label for each in ontology.concepts]
    telling = [(7 - max(zipf(label, language), 3)) * (1.5 if " " in label else 1) for label in labels]
    scores = used * (telling / used.sum(axis=1).clip(1e-9) ** DISTINCTNESS)[:, None]
    scores[(used < OWN_SHARE * used.max(axis=1, keepdims=True)) | (used < SALIENT_SHARE * usual)] = 0
    for column in scores.T:
        best = np.argsort(-column, kind="stable")[:CONCEPTS_PER_TOPIC]
        yield [ontology.concepts[place].key for place in best if column[place] > 0]


def _aboutness(mentions: csr_array, lengths: NDArray[np.int_]) -> csr_array:
    """As in BM25, each further mention adds less, and a long text needs more of them."""
    weights: csr_array = mentions.astype(np.float32)
    weights.data /= weights.data + 1 + lengths[weights.indices] / WORDS_PER_MENTION
    if weights.nnz:
        best = np.repeat(weights.max(axis=1).toarray().ravel(), np.diff(weights.indptr))
        weights.data[weights.data < np.where(best < ABOUT, 0, ABOUT)] = 0
    weights.eliminate_zeros()
    return weights
