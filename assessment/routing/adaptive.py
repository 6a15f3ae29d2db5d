"""The default method: ask what tells most about the band, and stop when another question is not worth asking."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from assessment.routing.choosing import NO_QUESTION, Choice, Indexes, choose, leanings
from assessment.routing.interface import UNSTEERED, Answers, Grouping, Points, Steering, Step
from assessment.routing.items import Array, ItemModel
from assessment.routing.outlook import Outlook, band_chances

# Nobody is placed on a lucky guess or one slip, unless the band is already certain.
FEWEST_QUESTIONS = 3
# Below every price.
FINISHED = -1.0


@dataclass(frozen=True)
class AdaptiveRouter:
    items: ItemModel
    # A student goes on while the next question is worth at least this. At 0, only certainty ends the quiz.
    price: float
    # A passage is left once its questions are worth less than this. At 0, it is asked to its end.
    passage_price: float

    @cached_property
    def _prominence(self) -> Array:
        """Near 1 for the questions that nearly everyone would get. Leaning against the others would only add length."""
        tells = Outlook.of_student(self.items, {}).weigh_questions()[1][0]
        return np.asarray(((tells + 1e-12) / (tells.max() + 1e-12)) ** 2)

    def leanings_of(self, seeds: Indexes) -> Array:
        return leanings(seeds, len(self._prominence)) * self._prominence

    def step(self, answers: Answers, steering: Steering = UNSTEERED, unavailable: Collection[int] = ()) -> Step:
        """Pass over `unavailable` questions, and take one that is put off as wrong until it comes back.

        A student who puts off what they would get wrong thus stays on the very route that they tried to leave.
        """
        assumed, last = dict.fromkeys(steering.put_off(answers), 0.0) | dict(answers), steering.last_shown(answers)
        outlook = Outlook.of_student(self.items, assumed)
        reaching, tells = outlook.weigh_questions()
        tells[0, list(unavailable)] = -1
        choice = choose(
            tells,
            1 - outlook.unasked,
            np.array([NO_QUESTION if last is None else last]),
            self.leanings_of(np.array([steering.seed])),
            steering.grouping,
            _tells_needed(reaching, 0 if steering.has_just_skipped else self.passage_price),
        )
        goes_on = _worth(reaching, choice, len(assumed))[0] >= self.price
        goes_on |= steering.has_just_skipped and choice.best[0] >= 0
        chances = band_chances(reaching[:, 0], self.items.caution)
        return Step(int(choice.question[0]) if goes_on else None, int(chances.argmax()), float(chances.max()))

    def to_json(self) -> dict[str, Any]:
        return {"items": self.items.to_json(), "price": self.price, "passage_price": self.passage_price}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(ItemModel.from_json(data["items"]), data["price"], data["passage_price"])


def _doubt(reaching: Array) -> Array:
    return np.asarray(np.minimum(reaching, 1 - reaching).sum(axis=0))


def _tells_needed(reaching: Array, price: float) -> Array:
    """What a question must tell each student to be worth the price."""
    return price**2 / (_doubt(reaching) + 1e-12)


def _worth(reaching: Array, choice: Choice, answered: int) -> Array:
    """What going on is worth to each student: much when the band is in doubt, and a question can help to settle it."""
    doubt = _doubt(reaching)
    worth = np.inf if answered < FEWEST_QUESTIONS else np.sqrt(np.abs(choice.best) * doubt)
    is_finished = (choice.best < 0) | ((doubt == 0) & (answered > 0))
    return np.where(choice.owes_topic, np.inf, np.where(is_finished, FINISHED, worth))


@dataclass(frozen=True)
class Paths:
    """Students taken through the test. The order of questions ignores the price, so one pass serves every price."""

    turns: NDArray[np.intp]  # students × questions: how many others were asked before it
    reaching: Array  # cuts × students × number answered: the chance of reaching each cut
    worth: Array  # students × number answered: the least that going on has been worth; -inf once left behind

    @classmethod
    def follow(cls, router: AdaptiveRouter, points: Points, seeds: Indexes, grouping: Grouping) -> Self:
        """Follow students who answered every question, as far as the router's price takes them."""
        model = router.items
        full = model.shares(points)
        students, questions = full.shape
        turns = np.full(full.shape, questions)
        reaching = np.zeros((len(model.scale.cuts), students, questions + 1))
        worth = np.full((students, questions + 1), -np.inf)
        going, last, leaning = np.arange(students), np.full(students, NO_QUESTION), router.leanings_of(seeds)
        shares, asked = np.zeros((2, students, questions))
        for answered in range(questions + 1):
            chances, tells = Outlook(model, shares, asked).weigh_questions()
            choice = choose(tells, asked, last, leaning[going], grouping, _tells_needed(chances, router.passage_price))
            reaching[:, going, answered], worth[going, answered] = chances, _worth(chances, choice, answered)
            goes_on = worth[going, answered] >= router.price
            if not goes_on.any():
                break
            going, shares, asked, last = going[goes_on], shares[goes_on], asked[goes_on], choice.question[goes_on]
            rows = np.arange(len(going))
            shares[rows, last], asked[rows, last], turns[going, last] = full[going, last], 1, answered
        return cls(turns, reaching, np.minimum.accumulate(worth, axis=1))

    def stop_at(self, prices: Array) -> tuple[NDArray[np.intp], Array]:
        """Return the lengths (prices × students), and the chances of reaching each cut (cuts × prices × students)."""
        lengths = np.array([(self.worth >= price).sum(axis=1) for price in prices])
        return lengths, self.reaching[:, np.arange(len(self.worth)), lengths]
