from dataclasses import replace

import numpy as np
import pytest

from feedback.difficulty import FEWEST_RATERS, Documents, Model, Ratings, expect
from feedback.difficulty.comparison import compare
from feedback.difficulty.training import train
from tests.simulated_readers import readers


@pytest.fixture(scope="module")
def group():
    return readers(learners=60, history=20, documents=60)


@pytest.fixture(scope="module")
def model(group):
    return train(group.documents, group.ratings)


def own(group, learner):
    return group.ratings[group.ratings.learners == learner]


def errors(group, model):
    """Of what each learner is expected to feel, in units of its stated doubt, and in stars."""
    found = [expect(model, group.documents, own(group, learner)) for learner in range(len(group.felt))]
    missed = np.array([3 + each.wording + each.concepts - each.level for each in found]) - group.felt
    return (missed / [each.doubt for each in found]).std(), missed.std()


def test_everybodys_ratings_place_documents_and_the_doubt_is_honest(group, model):
    in_doubts, in_stars = errors(group, model)
    assert in_stars < 0.7 * errors(group, Model.untrained(4))[1]
    assert in_doubts == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("noise", [0.3, 0.9])
def test_the_noise_of_ratings_is_learnt(noise):
    group = readers(learners=60, noise=noise)
    assert np.sqrt(train(group.documents, group.ratings).noise) == pytest.approx(noise, abs=0.12)


def test_topics_that_go_together_are_learnt():
    group = readers(learners=150, history=20, fields=2, strength=1)
    between_topics = train(group.documents, group.ratings).trait_covariance[2:, 2:]
    assert between_topics[0, 2] > 0.2 + between_topics[0, 1]


def test_a_document_filed_under_the_wrong_topic_is_put_right_by_who_finds_it_hard():
    group = readers(learners=80, history=20, documents=30, topics=2, strength=1)
    mixtures = group.documents.mixtures.copy()
    row = mixtures[:, 0].argmax()
    mixtures[row] = 0, 1
    model = train(replace(group.documents, mixtures=mixtures), group.ratings)
    corrections = (model.leanings @ model.axes)[:, 0]
    assert corrections[row] > 0.5 > np.abs(np.delete(corrections, row)).max()


def test_a_rating_counts_once_whether_or_not_the_model_has_learnt_from_it():
    group = readers(learners=7, history=50, documents=50)
    before = train(group.documents, group.ratings[group.ratings.learners < 6])
    after = train(group.documents, group.ratings)
    unaware = replace(after, learnt_until=before.learnt_until)
    ratings = own(group, 6)
    new, learnt, twice = (
        expect(each, group.documents, ratings).ratings[ratings.documents] for each in (before, after, unaware)
    )
    # How much further each expectation leans towards the learner's own rating than it did when the rating was new.
    leaning = [np.polyfit(ratings.stars - new, each - new, 1)[0] for each in (learnt, twice)]
    assert abs(leaning[0]) < leaning[1] / 3


def test_nothing_is_learnt_from_too_few_people(group):
    few = group.ratings[group.ratings.learners < FEWEST_RATERS - 1]
    assert train(group.documents, few).to_bytes() == Model.untrained(4).to_bytes()


def test_a_stored_model_serves_documents_in_any_order_and_new_ones(group, model):
    texts = group.documents
    ids = texts.ids[::-1].copy()
    ids[0] = 10_000
    found = expect(
        Model.from_bytes(model.to_bytes()),
        Documents(ids, texts.readability[::-1], texts.mixtures[::-1]),
        Ratings.of([]),
    )
    before = expect(model, texts, Ratings.of([]))
    assert found.ratings[1:] == pytest.approx(before.ratings[::-1][1:], abs=1e-5)
    assert found.doubt[0] > before.doubt[-1]


@pytest.mark.parametrize("stars", [1, 3, 5])
@pytest.mark.parametrize("topics", [0, 4])
def test_a_class_that_always_gives_the_same_rating_is_expected_to_go_on(group, stars, topics):
    texts = replace(group.documents, mixtures=group.documents.mixtures[:, :topics])
    same = replace(group.ratings, stars=np.full(len(group.ratings), stars))[:200]
    assert expect(train(texts, same), texts, same[:20]).ratings == pytest.approx(stars, abs=0.15)


def test_the_comparison_hides_every_rating_once_and_ranks_the_methods():
    group = readers(learners=10, history=15, documents=18)
    found = compare(group.documents, group.ratings)
    assert found.tested == 150
    assert group.noise < found.shared < found.network < found.mean
    assert compare(group.documents, group.ratings[:29]) is None
