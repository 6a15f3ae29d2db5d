import numpy as np

from feedback.difficulty import MEASURES, Documents, Model, Pattern, Ratings, find_patterns
from tests.simulated_readers import readers

GENETICS, STATISTICS, HISTORY = np.eye(3)
BOTH = (GENETICS + STATISTICS) / 2


def patterns(*groups, wording=0):
    """Each group is a mixture, and the stars given to texts with it. Only the first has `wording`."""
    mixtures = np.array([mixture for mixture, stars in groups for _ in stars])
    readability = np.zeros((len(mixtures), len(MEASURES)))
    readability[: len(groups[0][1])] = wording
    stars = [each for _, stars in groups for each in stars]
    ratings = Ratings.of((0, row, each, row) for row, each in enumerate(stars))
    return find_patterns(Model.untrained(3), Documents(np.arange(len(stars)), readability, mixtures), ratings)


def test_a_pair_is_too_hard_where_one_topic_alone_is_easy():
    found = patterns((BOTH, [5, 4, 5, 5]), (GENETICS, [2, 1, 2, 2] * 2), (HISTORY, [3] * 8))
    assert found[0] == Pattern((0, 1), is_hard=True, count=4, mean=4.75, other_mean=1.75)
    assert [(each.topics, each.is_hard) for each in found[1:]] == [((0,), False)]


def test_a_pair_that_one_topic_explains_is_put_down_to_that_topic():
    found = patterns((BOTH, [5, 4, 5, 5]), (STATISTICS, [5, 5, 4, 5]), (GENETICS, [3, 3, 2, 3]), (HISTORY, [3] * 4))
    assert [(each.topics, each.is_hard) for each in found] == [((1,), True)]


def test_hard_wording_is_not_put_down_to_a_topic():
    groups = (GENETICS, [4, 5, 4, 5, 4]), (HISTORY, [3] * 5)
    assert patterns(*groups)
    assert not patterns(*groups, wording=2)


def test_a_few_ratings_or_finding_everything_hard_make_no_pattern():
    assert not patterns((GENETICS, [5, 5, 5]), (HISTORY, [1] * 10))
    assert not patterns((GENETICS, [5] * 10), (HISTORY, [5] * 10))


def test_learners_without_patterns_are_seldom_shown_one():
    group = readers(learners=300, history=40, documents=2000, topics=6, strength=0, topic_spread=0)
    histories = (group.ratings[group.ratings.learners == learner] for learner in range(300))
    assert np.mean([bool(find_patterns(Model.untrained(6), group.documents, each)) for each in histories]) <= 0.05
