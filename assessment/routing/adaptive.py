"""The default method: ask what tells most about the band, and stop when another question is not worth asking."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from assessment.routing.interface import Answers, Points, Step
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

    def step(self, answers: Answers, unavailable: Collection[int] = ()) -> Step:
        """Decide from the answers alone, passing over any questions that cannot be asked."""
        reaching, tells = Outlook.of_student(self.items, answers).weigh_questions()
        tells[0, list(unavailable)] = -1
        chances = band_chances(reaching[:, 0], self.items.caution)
        goes_on = _worth(reaching, tells, len(answers))[0] >= self.price
        return Step(int(tells.argmax()) if goes_on else None, int(chances.argmax()), float(chances.max()))

    def to_json(self) -> dict[str, Any]:
        return {"items": self.items.to_json(), "price": self.price}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(ItemModel.from_json(data["items"]), data["price"])


def _worth(reaching: Array, tells: Array, answered: int) -> Array:
    """What going on is worth to each student: much when the band is in doubt, and a question can help to settle it."""
    best = tells.max(axis=1)
    doubt = np.minimum(reaching, 1 - reaching).sum(axis=0)
    worth = np.inf if answered < FEWEST_QUESTIONS else np.sqrt(np.abs(best) * doubt)
    return np.where((best < 0) | ((doubt == 0) & (answered > 0)), FINISHED, worth)


@dataclass(frozen=True)
class Paths:
    """Students taken through the test. The order of questions ignores the price, so one pass serves every price."""

    turns: NDArray[np.intp]  # students × questions: how many others were asked before it
    reaching: Array  # cuts × students × number answered: the chance of reaching each cut
    worth: Array  # students × number answered: the least that going on has been worth; -inf once left behind

    @classmethod
    def follow(cls, model: ItemModel, points: Points, lowest_price: float) -> Self:
        """Follow students who answered every question, as far as the lowest price would take them."""
        full = model.shares(points)
        students, questions = full.shape
        turns = np.full(full.shape, questions)
        reaching = np.zeros((len(model.scale.cuts), students, questions + 1))
        worth = np.full((students, questions + 1), -np.inf)
        going = np.arange(students)
        shares, asked = np.zeros((2, students, questions))
        for answered in range(questions + 1):
            chances, tells = Outlook(model, shares, asked).weigh_questions()
            reaching[:, going, answered], worth[going, answered] = chances, _worth(chances, tells, answered)
            goes_on = worth[going, answered] >= lowest_price
            if not goes_on.any():
                break
            going, shares, asked, chosen = (
                going[goes_on],
                shares[goes_on],
                asked[goes_on],
                tells.argmax(axis=1)[goes_on],
            )
            rows = np.arange(len(going))
            shares[rows, chosen], asked[rows, chosen], turns[going, chosen] = full[going, chosen], 1, answered
        return cls(turns, reaching, np.minimum.accumulate(worth, axis=1))

    def stop_at(self, prices: Array) -> tuple[NDArray[np.intp], Array]:
        """Return the lengths (prices × students), and the chances of reaching each cut (cuts × prices × students)."""
        lengths = np.array([(self.worth >= price).sum(axis=1) for price in prices])
        return lengths, self.reaching[:, np.arange(len(self.worth)), lengths]
