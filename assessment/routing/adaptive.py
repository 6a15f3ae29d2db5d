"""The default method: ask what tells most about the band, and stop when another question is not worth asking."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from assessment.routing.interface import Answers, Points, Step
from assessment.routing.items import Array, ItemModel
from assessment.routing.outlook import Outlook, band_chances

# Nobody is placed on a lucky guess or one slip, however lopsided the bands, unless the band is already certain.
FEWEST_QUESTIONS = 3
CERTAIN = -1.0


@dataclass(frozen=True)
class AdaptiveRouter:
    items: ItemModel
    # A student goes on while the next question is worth more than this.
    price: float

    def step(self, answers: Answers, unavailable: Collection[int] = ()) -> Step:
        """Decide from the answers alone, passing over any questions that cannot be asked."""
        reaching, tells = Outlook.of_student(self.items, answers).weigh_questions()
        tells[0, list(unavailable)] = -1
        chances = band_chances(reaching[:, 0], self.items.caution)
        goes_on = _worth(reaching, tells, len(answers))[0] > self.price
        return Step(int(tells.argmax()) if goes_on else None, int(chances.argmax()), float(chances.max()))

    def to_json(self) -> dict[str, Any]:
        return {"items": self.items.to_json(), "price": self.price}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(ItemModel.from_json(data["items"]), data["price"])


def _worth(reaching: Array, tells: Array, answered: int) -> Array:
    """What going on is worth to each student."""
    best = tells.max(axis=1)
    doubt = np.minimum(reaching, 1 - reaching).sum(axis=0)
    worth = np.full(len(best), np.inf) if answered < FEWEST_QUESTIONS else WORTH(best, doubt, reaching)
    return np.where((best < 0) | ((doubt == 0) & (answered > 0)), CERTAIN, worth)


WORTH = lambda best, doubt, reaching: best


@dataclass(frozen=True)
class Paths:
    """Students taken through the test. The order of questions ignores the price, so one pass serves every price."""

    reaching: Array  # cuts × students × questions answered
    worth: Array  # students × questions answered: the least that going on has been worth so far

    @classmethod
    def follow(cls, model: ItemModel, points: Points, lowest_price: float) -> Self:
        """Follow students who answered every question, as far as the lowest price would take them."""
        full = model.shares(points)
        students, questions = full.shape
        reaching = np.zeros((len(model.scale.cuts), students, questions + 1))
        worth = np.full((students, questions + 1), CERTAIN)
        going = np.arange(students)
        shares, asked = np.zeros((2, students, questions))
        for answered in range(questions + 1):
            reaching[:, going, answered], tells = Outlook(model, shares, asked).weigh_questions()
            worth[going, answered] = _worth(reaching[:, going, answered], tells, answered)
            rows, chosen = np.arange(len(going)), tells.argmax(axis=1)
            shares[rows, chosen], asked[rows, chosen] = full[going, chosen], 1
            goes_on = worth[going, answered] > lowest_price
            going, shares, asked = going[goes_on], shares[goes_on], asked[goes_on]
            if not len(going):
                break
        return cls(reaching, np.minimum.accumulate(worth, axis=1))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(np.concatenate([p.reaching for p in parts], axis=1), np.concatenate([p.worth for p in parts]))

    def stop_at(self, prices: Array) -> tuple[Array, Array]:
        """Return the number of questions (prices × students), and the chances of reaching each cut by then."""
        lengths = np.array([(self.worth > price).sum(axis=1) for price in prices])
        return lengths.astype(float), self.reaching[:, np.arange(len(self.worth)), lengths]
