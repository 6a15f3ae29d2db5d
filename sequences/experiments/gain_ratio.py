"""The method of Wang, Tseng and Liao (2009, section 3.2): a tree that tells which handouts the improvers had."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eduadapt.trees import Examples, Node, learn_tree
from eduadapt.trees.examples import Floats
from sequences.experiments.covers import Covers, smallest_covers
from sequences.experiments.rules import Case, Rule
from sequences.experiments.trial import NOT_GIVEN, Trial

# The check grows a tree for every shuffle, so a large study is checked on a sample, and with fewer shuffles.
MOST_CHECKED = 500
SHUFFLES_SMALL, SHUFFLES_LARGE, SMALL = 99, 39, 150


@dataclass(frozen=True)
class Branch:
    """A node of the tree. The leaves are the paper's groups."""

    path: list[list[str]]  # [trait, level] from the root down; a level may be `NOT_GIVEN`
    parent: int | None  # a place in `GainRatio.tree`
    splits_on: str | None  # None at a leaf
    handouts: list[str]  # that its improvers had, commonest first
    students: int

    @property
    def levels(self) -> dict[str, str]:
        return {step[0]: step[1] for step in self.path}


@dataclass(frozen=True)
class ShuffleCheck:
    """The tree beside trees grown after the scores were shuffled among classmates, where any rule is noise.

    A tree's apparent gain is how much more than average those improved who had the handout that it gives them.
    """

    students: int
    shuffles: int
    groups: int
    shuffled_groups: float  # the mean
    gain: float
    shuffled_gains: list[float]  # rising
    chance: float  # that noise does at least as well
    beats_noise: bool


@dataclass(frozen=True)
class GainRatio:
    students: int  # randomised, with both tests
    improved: int
    tree: list[Branch]  # each before its children
    covers: Covers
    shuffle: ShuffleCheck
    rule: Rule  # gives the commonest handout of a student's group

    @property
    def table(self) -> list[Branch]:
        """The decision table: one row for each leaf."""
        return [branch for branch in self.tree if branch.splits_on is None]


def grow_gain_ratio(trial: Trial) -> GainRatio | None:
    """None unless some randomised student has a posttest above their pretest."""
    trial = trial.usable()
    trial = trial.only(np.isfinite(trial.pretest))
    improved = int((trial.posttest > trial.pretest).sum())
    if not improved:
        return None
    tree, rule = _tree_and_rule(trial)
    covers = smallest_covers(branch.handouts for branch in tree if branch.splits_on is None)
    return GainRatio(len(trial), improved, tree, covers, _check(trial), rule)


def gain_ratio_rule(trial: Trial) -> Rule | None:
    """The rule alone, from usable students, without the slow check against shuffled outcomes."""
    return _tree_and_rule(trial)[1] if (trial.posttest > trial.pretest).any() else None


def _tree_and_rule(trial: Trial) -> tuple[list[Branch], Rule]:
    tree: list[Branch] = []
    cases: list[Case] = []
    for branch, node in _branches(trial, _grow(trial)):
        tree.append(branch)
        above = np.zeros(1) if branch.parent is None else np.array(cases[branch.parent].merits)
        cases.append(Case(branch.levels, _merits(node, above).round(6).tolist(), []))
    return tree, Rule(list(trial.handouts), cases[::-1])


def _grow(trial: Trial) -> Node:
    kept = trial.posttest > trial.pretest
    if not trial.traits or not kept.any():
        return Node(np.bincount(trial.given[kept], minlength=len(trial.handouts)).astype(np.float64))
    categories = {column: len(levels) + 1 for column, levels in enumerate(trial.traits.values())}
    examples = Examples(trial.levels[kept], trial.given[kept], len(trial.handouts), categories)
    return learn_tree(examples, prune=False, ratio_alone=True)


def _merits(node: Node, above: Floats) -> Floats:
    """Each handout's improvers, with a fraction from the larger groups above to settle ties."""
    return np.asarray(node.weights + above / (above.max() + 1))


def _branches(trial: Trial, root: Node) -> Iterator[tuple[Branch, Node]]:
    names, place = list(trial.traits), 0
    waiting: list[tuple[Node, list[list[str]], int | None]] = [(root, [], None)]
    while waiting:
        node, path, parent = waiting.pop()
        trait = names[node.split.column] if node.split else None
        ranked = np.argsort(-node.weights, kind="stable")[: np.count_nonzero(node.weights)]
        yield Branch(path, parent, trait, [trial.handouts[each] for each in ranked], int(node.weights.sum())), node
        if trait is not None:
            children = zip(node.children, [*trial.traits[trait], NOT_GIVEN], strict=True)
            waiting += [(child, [*path, [trait, level]], place) for child, level in children if child.weights.any()][
                ::-1
            ]
        place += 1


def _check(trial: Trial) -> ShuffleCheck:
    random = np.random.default_rng(0)
    if len(trial) > MOST_CHECKED:
        # Whole classes, since scores are shuffled within them.
        turns = random.permutation(trial.strata.max() + 1)[trial.strata] + random.random(len(trial))
        trial = trial.only(turns.argsort()[:MOST_CHECKED])
    trial = trial.only(trial.strata.argsort(kind="stable"))
    shuffles = SHUFFLES_SMALL if len(trial) <= SMALL else SHUFFLES_LARGE
    orders = (np.lexsort((random.random(len(trial)), trial.strata)) for _ in range(shuffles))
    noise = [_looks(replace(trial, pretest=trial.pretest[each], posttest=trial.posttest[each])) for each in orders]
    groups, gain = _looks(trial)
    gains = sorted(each for _, each in noise)
    chance = (1 + sum(each >= gain - 1e-9 for each in gains)) / (1 + shuffles)
    usual = sum(each for each, _ in noise) / shuffles
    return ShuffleCheck(len(trial), shuffles, groups, usual, gain, gains, chance, chance <= 0.05)


def _looks(trial: Trial) -> tuple[int, float]:
    """The number of groups in this trial's tree, and its apparent gain."""
    change = trial.posttest - trial.pretest
    groups, matched = 0, np.zeros(len(trial), dtype=bool)
    waiting = [(_grow(trial), np.arange(len(trial)), np.zeros(1))]
    while waiting:
        node, rows, above = waiting.pop()
        merits = _merits(node, above)
        matched[rows] = trial.given[rows] == merits.argmax()
        if node.split is None:
            groups += 1
            continue
        levels = trial.levels[rows, node.split.column]
        waiting += [
            (child, rows[levels == level], merits) for level, child in enumerate(node.children) if child.weights.any()
        ]
    return groups, float(change[matched].mean() - change.mean()) if matched.any() else 0.0
