"""What to read first, and what to read next."""

from collections.abc import Sequence

import numpy as np

from feedback.difficulty.records import Array
from feedback.queries.fit import Fit, is_off_level, suitability
from feedback.queries.learnt import Learnt

FIRST_TEXTS = 3
# Where the first texts lie between the easiest and the hardest. The very ends are often not prose at all.
SPREAD = (0.1, 0.5, 0.9)
SUGGESTIONS, SHORTLIST = 8, 2000
RECENT_RATINGS = 30
# Beside a chosen interest, which counts 1, any other topic counts this much, and twice that if it was read lately.
OTHER_TOPIC = 0.05
# The share of its worth that a text loses to each earlier suggestion with the very same topics.
REPETITION = 0.35


def first_texts(learnt: Learnt, interests: Sequence[int]) -> list[int]:
    """The rows of an easy, a middling and a hard text. The reader's own ratings do not move them."""
    rows = np.flatnonzero(np.isin(learnt.main_topics, interests))
    if len(rows) < FIRST_TEXTS:
        rows = np.arange(len(learnt.main_topics))
    rows = rows[np.argsort(learnt.model.wording(learnt.documents.readability[rows]), kind="stable")]
    if len(rows) <= FIRST_TEXTS:
        return [int(row) for row in rows]
    picked: list[int] = []
    for share in SPREAD:
        distances = np.abs(np.linspace(0, 1, len(rows)) - share)
        # Among texts of about that difficulty, one on a new topic tells more.
        distances += 0.08 * np.isin(learnt.main_topics[rows], learnt.main_topics[picked])
        picked.append(int(rows[np.where(np.isin(rows, picked), np.inf, distances).argmin()]))
    return picked


def suggest(fit: Fit, interests: Sequence[int], *, without: Sequence[int] = ()) -> list[int]:
    """The rows of unrated texts that are relevant, slightly challenging and unlike each other, the best first.

    A text that is too easy or too hard comes last, and only if it is on an interest or there is nothing else.
    """
    is_off = is_off_level(fit.expected.ratings)
    mixtures = fit.learnt.documents.mixtures
    worth = suitability(fit.expected.best_guesses) * (mixtures @ _appeal(fit, interests).astype(mixtures.dtype))
    worth[[*fit.ratings.documents, *without]] = -1
    is_useless = is_off & ~np.isin(fit.learnt.main_topics, interests)
    if (worth[~is_useless] >= 0).any():
        worth[is_useless] = -1
    rows = np.sort(np.argpartition(-worth, min(SHORTLIST, len(worth) - 1))[:SHORTLIST])
    rows = rows[worth[rows] >= 0]
    worth, directions = worth[rows], mixtures[rows] / np.linalg.norm(mixtures[rows], axis=1, keepdims=True)
    picked: list[int] = []
    for _ in range(min(SUGGESTIONS, len(rows))):
        best = worth.argmax()
        picked.append(int(rows[best]))
        worth *= 1 - REPETITION * (directions @ directions[best])
        worth[best] = -1
    return sorted(picked, key=lambda row: bool(is_off[row]))


def _appeal(fit: Fit, interests: Sequence[int]) -> Array:
    read = fit.learnt.documents.mixtures[fit.ratings.documents[-RECENT_RATINGS:]].sum(axis=0).clip(max=1)
    appeal: Array = OTHER_TOPIC * (1 + read)
    appeal[list(interests)] = 1
    return appeal
