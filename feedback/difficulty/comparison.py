"""How well each method predicts a library's own ratings when they are hidden from it."""

from dataclasses import dataclass, replace

import numpy as np

from feedback.difficulty.expectation import expect
from feedback.difficulty.model import Model
from feedback.difficulty.network import Network
from feedback.difficulty.network_training import train_networks
from feedback.difficulty.records import Array, Documents, Indices, Ratings, by_learner
from feedback.difficulty.training import train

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
        model = train(documents, known)
        networks = train_networks(documents, known[np.isin(known.learners, hidden.learners)])
        guesses = [predict(model, each, documents, known, hidden.learners, hidden.documents) for each in ({}, networks)]
        guesses.append(np.full(len(hidden), known.stars.mean()))
        errors = np.vstack([errors, (np.array(guesses) - hidden.stars).T])
        if len(errors) >= ENOUGH_RATINGS:
            break
    return Comparison(len(errors), *np.sqrt(np.square(errors).mean(axis=0)).round(3).tolist())


def predict(
    model: Model, networks: dict[int, Network], documents: Documents, known: Ratings, learners: Indices, rows: Indices
) -> Array:
    """The rating that a page would expect of each of `learners` for the document in the same place of `rows`."""
    histories = by_learner(known.learners)
    expected = np.zeros(len(rows))
    for learner, asked in by_learner(learners).items():
        history = known[histories.get(learner, slice(0))]
        # Only the documents that matter to this learner, so that the cost does not grow with the library.
        needed, places = np.unique(np.concatenate([rows[asked], history.documents]), return_inverse=True)
        few = Documents(documents.ids[needed], documents.readability[needed], documents.mixtures[needed])
        history = replace(history, documents=places[len(asked) :])
        expected[asked] = expect(model, few, history, network=networks.get(learner)).ratings[places[: len(asked)]]
    return expected
