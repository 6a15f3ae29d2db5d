"""The shared model for a class: nothing that a reader is told rests on the ratings of only a few people."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from feedback.difficulty.model import FEWEST_RATERS, Model
from feedback.difficulty.records import Documents, Indices, Ratings
from feedback.difficulty.training import train


def train_for_class(documents: Documents, ratings: Ratings) -> Model:
    """Otherwise a text's mark would tell a student how the one classmate who has read it found it."""
    ratings = ratings[_has_enough_raters(ratings, documents.mixtures[ratings.documents].argmax(axis=1))]
    model = train(documents, ratings)
    widely_rated = ratings.documents[_has_enough_raters(ratings, ratings.documents)]
    return replace(model, thin_ids=np.setdiff1d(model.rated_ids, documents.ids[widely_rated]))


def _has_enough_raters(ratings: Ratings, groups: Indices) -> NDArray[np.bool_]:
    """For each rating, whether enough different learners have one in its group."""
    raters = np.bincount(np.unique(np.stack([groups, ratings.learners]), axis=1)[0])
    return raters[groups] >= FEWEST_RATERS
