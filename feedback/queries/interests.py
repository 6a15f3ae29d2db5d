"""A reader's interests, in terms of the present topics."""

import numpy as np

from feedback.models import Interests
from feedback.queries.access import Access
from feedback.queries.learnt import Learnt

EXAMPLES = 20
# When a topic is split, an interest in it passes to each part that has this share of its examples.
LEAST_SHARE = 0.25


def offered_topics(learnt: Learnt) -> list[int]:
    """Those that some document is mainly about, the largest first. A single one is no choice."""
    sizes = np.bincount(learnt.main_topics, minlength=len(learnt.terms))
    topics = [int(topic) for topic in np.argsort(-sizes, kind="stable") if sizes[topic] and learnt.terms[topic]]
    return topics if len(topics) > 1 else []


def examples_of(learnt: Learnt, topic: int) -> list[int]:
    """The ids of the documents that are most clearly about a topic."""
    rows = np.flatnonzero(learnt.main_topics == topic)
    clearest = rows[np.argsort(-learnt.documents.mixtures[rows, topic], kind="stable")[:EXAMPLES]]
    return [int(each) for each in learnt.documents.ids[clearest]]


def chosen_topics(access: Access, learnt: Learnt) -> list[int] | None:
    """None if the user has not been asked yet, and empty if they will read anything."""
    interests = Interests.objects.filter(library=access.library, user=access.user).first()
    if interests is None:
        return None
    chosen: set[int] = set()
    for examples in interests.examples:
        rows = learnt.rows(examples)
        if (counts := np.bincount(learnt.main_topics[rows[rows >= 0]])).any():
            chosen.update(np.flatnonzero(counts >= min(LEAST_SHARE * counts.sum(), counts.max())).tolist())
    return sorted(chosen)
