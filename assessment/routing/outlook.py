"""What the answers so far say about the full-test total: points earned are known, and only the rest is uncertain."""

from typing import Self

import numpy as np

from assessment.routing.interface import TOLERANCE, Answers, Points
from assessment.routing.items import Array, ItemModel, ability_chances
from assessment.routing.lattice import Lattice, normal_chance

# No chance comes closer than this to 0 or 1 while the remaining questions could still overturn it.
LEAST_DOUBT = 1e-4
# Later questions will tell about ability too, but only this one can settle its own points. So those count double.
OWN_POINTS_WEIGHT = 2.0


class Outlook:
    """Many students at once, so that training replays the very code that serves one student."""

    def __init__(self, model: ItemModel, shares: Array, asked: Array) -> None:
        """Both tables are students × questions: the share earned (0 where not asked), and 1 where asked."""
        self.model = model
        self.unasked = 1 - asked
        self.earned = shares @ model.maxima
        self.available = self.unasked @ model.maxima
        self.posterior = ability_chances(shares @ model.slopes, asked, model.curves, model.abilities, model.population)
        # The remaining points at each ability: students × abilities.
        self.rest, variance, third = self.unasked @ model.cumulants
        self.deviation = np.sqrt(variance + 1e-12)
        self.skew = np.clip(third / (variance * self.deviation + 1e-18), -1.5, 1.5)
        self.lattice = Lattice(model, self.unasked, self.posterior)

    @classmethod
    def of(cls, model: ItemModel, points: Points) -> Self:
        shares = model.shares(points)
        asked = ~np.isnan(shares)
        return cls(model, np.where(asked, shares, 0), asked.astype(float))

    @classmethod
    def of_student(cls, model: ItemModel, answers: Answers) -> Self:
        points = np.full((1, len(model.maxima)), np.nan)
        points[0, list(answers)] = list(answers.values())
        return cls.of(model, points)

    def reaching(self, totals: Array) -> Array:
        """The chance of reaching each total: totals × students. `totals` has that shape, or one column for all."""
        return self._reaching(totals)[0]

    def reaching_cuts(self) -> Array:
        return self.reaching(self.model.cuts[:, None])

    def weigh_questions(self) -> tuple[Array, Array]:
        """Return `reaching_cuts()`, and what each question would tell (students × questions); -1 once it is asked.

        That is the variance of "reaches the cut" which the question's score explains, summed over the cuts.
        """
        mean, variance, _ = self.model.cumulants
        chances, given_ability, z = self._reaching(self.model.cuts[:, None])
        density = np.exp(-z * z / 2) * (self.posterior / self.deviation)
        # A score bears on a cut twice: it tells about ability, and its points count.
        covariance = (self.posterior * (given_ability - chances[:, :, None])) @ mean.T
        covariance += (density * (OWN_POINTS_WEIGHT / np.sqrt(2 * np.pi))) @ variance.T
        explained = np.einsum("csq,cs->sq", covariance * covariance, 1.0 * ((chances > 0) & (chances < 1)))
        explained /= self.posterior @ self.model.mean_squares.T - (self.posterior @ mean.T) ** 2 + 1e-12
        return chances, np.where(self.unasked > 0, np.abs(explained), -1)

    def _reaching(self, totals: Array) -> tuple[Array, Array, Array]:
        """Also return the chance at each ability, and its normal deviate: totals × students × abilities.

        At one ability the remainder is near normal, with corrections for whole points and (Cornish-Fisher) for skew.
        """
        needed = totals - self.earned - TOLERANCE
        z = ((self.rest - self.lattice.edge(needed)[:, :, None]) / self.deviation).clip(-6, 6)
        z += self.skew / 6 * (np.minimum(z * z, 4) - 1)
        given_ability = normal_chance(z)
        chances = np.einsum("tsa,sa->ts", given_ability, self.posterior).clip(LEAST_DOUBT, 1 - LEAST_DOUBT)
        chances[needed > self.available] = 0
        chances[needed <= 0] = 1
        return chances, given_ability, z


def temper(chances: Array, caution: float | Array) -> Array:
    """Divide the log-odds by `caution`. Certainty stays certain."""
    yes, no = chances ** (1 / caution), (1 - chances) ** (1 / caution)
    return yes / (yes + no)


def band_chances(reaching_cuts: Array, caution: float | Array) -> Array:
    """Turn the chances of reaching each cut (cuts × …) into the chances of each band (bands × …)."""
    tempered = np.minimum.accumulate(temper(reaching_cuts, caution), axis=0)
    return -np.diff(tempered, axis=0, prepend=1, append=0) + 0.0
