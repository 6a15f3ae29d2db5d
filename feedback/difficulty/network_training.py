"""Train each learner's network with scikit-learn."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from feedback.difficulty.network import HALF_LIFE, Network, discounts
from feedback.difficulty.records import JUST_RIGHT, Documents, Ratings, by_learner

HIDDEN_UNITS = 8
WEIGHT_DECAY = 0.5
MOST_STEPS = 25
MOST_RATINGS = 8 * HALF_LIFE


def train_networks(documents: Documents, ratings: Ratings) -> dict[int, Network]:
    """A network for each learner in `ratings`, or none at all if there are no topics. Each takes some milliseconds."""
    if not documents.mixtures.shape[1]:
        return {}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return {
            learner: _train(documents, ratings[own[-MOST_RATINGS:]])
            for learner, own in by_learner(ratings.learners).items()
        }


def _train(documents: Documents, ratings: Ratings) -> Network:
    fitted = MLPRegressor(
        hidden_layer_sizes=(HIDDEN_UNITS,),
        activation="tanh",
        solver="lbfgs",
        alpha=WEIGHT_DECAY,
        max_iter=MOST_STEPS,
        random_state=0,
    ).fit(
        documents.mixtures[ratings.documents].astype(float),
        ratings.stars - float(JUST_RIGHT),
        sample_weight=discounts(ratings),
    )
    (hidden, output), (hidden_biases, output_biases) = fitted.coefs_, fitted.intercepts_
    return Network(hidden, hidden_biases, output[:, 0], float(output_biases[0]), float(ratings.times[-1]))
