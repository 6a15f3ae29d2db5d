"""How well each method predicts a library's own ratings when they are hidden from it."""

from dataclasses import dataclass

import numpy as np

from feedback.difficulty.expectation import expect_pairs
from feedback.difficulty.network_training import train_networks
from feedback.difficulty.privacy import train_for_class
from feedback.difficulty.records import Documents, Ratings

FOLDS = 5
FEWEST_RATINGS = 30
# A large library tests a sample of its learners, and stops after the fold that brings enough ratings.
MOST_LEARNERS = 200
ENOUGH_RATINGS = 500


@dataclass(frozen=True)
class Comparison:
    """Root mean squared errors in stars, so lower is better. `dataclasses.asdict` makes it JSON."""

    tested: int  # how many ratings were hidden and predicted
    shared: float
    network: float
    mean: float  # guessing the mean of all the library's other ratings


def compare(documents: Documents, ratings: Ratings) -> Comparison | None:
    """Five-fold cross-validation, or None with fewer than FEWEST_RATINGS. The topics are not refitted."""
    if len(ratings) < FEWEST_RATINGS:
        return None
    random = np.random.default_rng(0)
    is_sampled = np.isin(ratings.learners, random.permutation(np.unique(ratings.learners))[:MOST_LEARNERS])
    folds = random.permutation(len(ratings)) % FOLDS
    errors = np.zeros((0, 3))
    for fold in range(FOLDS):
        is_hidden = is_sampled & (folds == fold)
        hidden, known = ratings[is_hidden], ratings[~is_hidden]
        model = train_for_class(documents, known)
        networks = train_networks(documents, known[np.isin(known.learners, hidden.learners)])
        guesses = [
            expect_pairs(model, each, documents, known, hidden.learners, hidden.documents) for each in ({}, networks)
        ]
        guesses.append(np.full(len(hidden), known.stars.mean()))
        errors = np.vstack([errors, (np.array(guesses) - hidden.stars).T])
        if len(errors) >= ENOUGH_RATINGS:
            break
    return Comparison(len(errors), *np.sqrt(np.square(errors).mean(axis=0)).round(3).tolist())
