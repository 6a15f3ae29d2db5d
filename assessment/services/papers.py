"""Set one student's questions: draw them, order them, and slip in those on trial."""

from collections.abc import Iterable
from itertools import chain, groupby
from random import Random

from assessment.queries.sheets import Sheet

MOST_TRIALS_EACH = 2


def trials_for(sheet: Sheet, chance: Random, percent: int) -> list[int]:
    trials = range(len(sheet.items), len(sheet.askable))
    return chance.sample(trials, min(len(trials), MOST_TRIALS_EACH)) if chance.random() * 100 < percent else []


def full_paper(sheet: Sheet, chance: Random, *, trials: list[int], shuffled: bool) -> list[int]:
    drawn = [index for candidates, count in sheet.draws for index in chance.sample(candidates, count)]
    paper = sheet.fixed + drawn
    for trial in trials:
        paper.insert(chance.randint(1, len(paper)), trial)
    blocks = _by_passage(sheet, paper)
    if shuffled:
        # A description introduces what follows it, so it stays put and nothing moves past it.
        runs = groupby(blocks, key=lambda block: any(sheet.descriptions.get(index) for index in block))
        listed = [(is_anchored, list(run)) for is_anchored, run in runs]
        blocks = [
            each for is_anchored, run in listed for each in (run if is_anchored else chance.sample(run, len(run)))
        ]
    return list(chain(*blocks))


def the_rest(sheet: Sheet, asked: Iterable[int]) -> list[int]:
    return list(chain(*_by_passage(sheet, sorted(set(sheet.fixed).difference(asked)))))


def _by_passage(sheet: Sheet, indexes: Iterable[int]) -> list[list[int]]:
    blocks: dict[object, list[int]] = {}
    for index in indexes:
        blocks.setdefault(sheet.askable[index].passage_id or index, []).append(index)
    return list(blocks.values())
