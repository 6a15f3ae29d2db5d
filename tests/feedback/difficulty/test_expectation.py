import json
from dataclasses import replace

import numpy as np
import pytest

from feedback.difficulty import MEASURES, Documents, Elsewhere, Model, Network, Ratings, expect
from feedback.difficulty.network_training import train_networks

# Twenty texts on each of two topics, all in ordinary prose.
SHELF = Documents(np.arange(40), np.zeros((40, len(MEASURES))), np.repeat(np.eye(2, dtype=np.float32), 20, axis=0))
MODEL = Model.untrained(2)
DAY = 24 * 3600


def rated(stars):
    """From stars by the document's row, in the order of rating."""
    return Ratings.of((0, row, each, time) for time, (row, each) in enumerate(stars.items()))


@pytest.mark.parametrize("topics", [0, 2])
def test_with_no_ratings_texts_are_in_the_order_of_their_wording(topics):
    texts = Documents(np.arange(3), np.outer([1, -1, 0], np.ones(len(MEASURES))), SHELF.mixtures[:3, :topics])
    found = expect(Model.untrained(topics), texts, rated({}))
    assert found.ratings[1] < found.ratings[2] == pytest.approx(3)
    assert found.ratings[0] > 3


def test_an_empty_library_has_no_expectations():
    empty = Documents(SHELF.ids[:0], SHELF.readability[:0], SHELF.mixtures[:0])
    assert expect(MODEL, empty, rated({})).ratings.size == 0


def test_one_rating_moves_its_document_most_and_other_topics_least():
    found = expect(MODEL, SHELF, rated({0: 4}))
    assert found.ratings[0] > found.ratings[1] > found.ratings[20] > 3
    assert found.level < 0


def test_doubt_falls_with_ratings_and_most_in_the_topic_rated():
    before, after = (expect(MODEL, SHELF, rated(dict.fromkeys(range(count), 3))) for count in (0, 10))
    assert after.doubt[15] < after.doubt[25] < before.doubt[25]


def test_hard_wording_is_told_from_hard_concepts():
    texts = replace(SHELF, readability=SHELF.readability + 2 * (SHELF.ids == 39)[:, None])
    found = expect(MODEL, texts, rated({0: 4, 20: 2, 1: 5, 21: 2, 2: 4, 22: 3}))
    assert found.concepts[10] > 0.5 > found.wording[10]
    assert found.wording[39] > 0.5 > found.concepts[39]
    assert found.ratings[10] > 3.5 > found.ratings[30]


@pytest.mark.parametrize("stars", [1, 5])
def test_the_ends_of_the_scale_mean_at_least_and_are_never_passed(stars):
    found = expect(MODEL, SHELF, rated(dict.fromkeys(range(30), stars)))
    assert abs(found.concepts[0] - found.level) > 2
    assert 1.8 < abs(found.ratings[0] - 3) <= 2


def test_older_ratings_count_for_less():
    ratings = rated({row: 4 if row < 8 else 2 for row in range(16)})
    after_a_year = replace(ratings, times=ratings.times + 365 * DAY * (ratings.stars == 2))
    assert expect(MODEL, SHELF, after_a_year).ratings[19] + 0.3 < expect(MODEL, SHELF, ratings).ratings[19] < 3


def test_ratings_in_other_libraries_tell_of_the_level_and_of_no_topic():
    found = expect(MODEL, SHELF, rated({}), elsewhere=Elsewhere(SHELF.readability[:5], np.full(5, 2), np.arange(5.0)))
    assert found.level > 0.5
    assert not found.concepts.any()


@pytest.fixture(scope="module")
def history():
    return rated({row: 5 if row < 20 else 2 for pair in enumerate(range(20, 30)) for row in pair})


@pytest.fixture(scope="module")
def network(history):
    return Network.from_json(json.loads(json.dumps(train_networks(SHELF, history)[0].to_json())))


def test_a_stored_network_gives_each_topic_its_rating(history, network):
    found = expect(MODEL, SHELF, history, network=network)
    assert found.ratings[[15, 35]] == pytest.approx([5, 2], abs=0.2)
    assert found.ratings == pytest.approx(network.predict(SHELF.mixtures))


def test_a_rating_made_since_training_counts_with_a_network_too(history, network):
    later = rated({**dict(zip(history.documents, history.stars, strict=True)), 30: 5})
    assert expect(MODEL, SHELF, later, network=network).ratings[35] > network.predict(SHELF.mixtures)[35] + 0.1


def test_a_network_discounts_older_ratings():
    ratings = Ratings.of((0, row, 4 if row < 8 else 2, 365 * DAY * (row >= 8)) for row in range(16))
    assert train_networks(SHELF, ratings)[0].predict(SHELF.mixtures)[19] < 2.5
