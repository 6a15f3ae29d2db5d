"""The expected figures are what Weka 3.6.14's J48 and Ridor, with default options, gave for these made-up tables."""

import numpy as np
import pytest

from eduadapt.trees import Examples, learn_rules, learn_tree

CLASSES = 3
UNSEEN = 60


def made_up(kind):
    """Examples to learn from, and unseen rows. RandomState's stream is the same in every NumPy release."""
    random = np.random.RandomState(7)
    skills = random.normal(size=(300 + UNSEEN, 8)) + random.normal(size=(300 + UNSEEN, 1))
    labels = np.digitize(skills.sum(axis=1) + random.normal(size=len(skills)), [-4, 4])
    features = np.clip(np.round(skills + 2), 0, 4)
    if "binary" in kind:
        features = (skills > 0).astype(float)
    if "decimal" in kind:
        features = skills.round(2)
    if "gaps" in kind:
        features[random.uniform(size=features.shape) < 0.2] = np.nan
    categories = dict.fromkeys(range(0, 8, 2), 5) if "nominal" in kind else {}
    return Examples(features[UNSEEN:], labels[UNSEEN:], CLASSES, categories), features[:UNSEEN]


def rule_count(rule):
    return 1 + sum(map(rule_count, rule.exceptions))


J48 = {
    "binary": (41, "220000210022022201000011111111012200020020022020110020010020"),
    "decimal": (51, "220100200021122101100111011110012200010110021020111000001021"),
    "binary with gaps": (35, "220100200012022201000001100011001200120110021011110200010010"),
    "decimal with gaps": (45, "220000200021122101010001101111011200010120121020111000011011"),
    "nominal": (54, "220000200021122101100011101111011201011110111010110100010010"),
    "nominal with gaps": (38, "211100201011121100110000001011112200010011021010110010010010"),
}
RIDOR = {
    "binary": (19, "220000200022222201000011021110002200020220022020210100000020"),
    "decimal": (15, "210100200021122100010100001110011200020010021020100000000020"),
    "partial credit": (16, "200100200022022101000001011010011200020020012020011010000020"),
    "binary with gaps": (36, "220100210021122201010121100021002200001110121020110100010020"),
}


@pytest.mark.parametrize("kind", J48)
def test_the_tree_has_the_size_and_the_predictions_of_j48(kind):
    examples, unseen = made_up(kind)
    tree = learn_tree(examples)
    assert (len(list(tree.walk())), "".join(map(str, tree.class_shares(unseen).argmax(axis=1)))) == J48[kind]


@pytest.mark.parametrize("kind", RIDOR)
def test_the_rules_have_the_number_and_the_predictions_of_ridor(kind):
    examples, unseen = made_up(kind)
    rules = learn_rules(examples)
    assert (rule_count(rules), "".join(map(str, rules.predict(unseen)))) == RIDOR[kind]
