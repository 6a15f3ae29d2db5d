"""What the answers so far say about the full-test total: points earned are known, and only the rest is uncertain."""

from typing import Self

import numpy as np

from assessment.routing.interface import TOLERANCE, Answers, Points
from assessment.routing.items import Array, ItemModel, ability_chances

# No chance comes closer than this to 0 or 1 while the remaining questions could still overturn it.
LEAST_DOUBT = 1e-4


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

    def reaching(self, totals: Array) -> tuple[Array, Array, Array]:
        """Return the chance of reaching each total (totals × students), and its value and density at each ability.

        At one ability the remainder is near normal, with corrections for whole points and for skew.
        """
        step = self.model.point_step
        needed = totals[:, None] - self.earned - TOLERANCE
        edge = (np.ceil(needed / step) - 0.5) * step
        z = np.clip((self.rest - edge[:, :, None]) / self.deviation, -6, 6)
        z += self.skew / 6 * (np.minimum(z * z, 4) - 1)
        squared = z * z
        # Page's (1977) logistic form of the normal distribution, since NumPy has none.
        given_ability = 1 / (1 + np.exp(-z * (1.5976 + 0.070566 * squared)))
        density = np.exp(-squared / 2) / (np.sqrt(2 * np.pi) * self.deviation)
        chances = np.clip(np.einsum("tsa,sa->ts", given_ability, self.posterior), LEAST_DOUBT, 1 - LEAST_DOUBT)
        chances[needed > self.available] = 0
        chances[needed <= 0] = 1
        return chances, given_ability, density

    def weigh_questions(self) -> tuple[Array, Array]:
        """Return the chance of reaching each cut, and what each question would tell (students × questions).

        That is the share of the doubt about each cut which its score explains, summed over the cuts; -1 once asked.
        """
        mean, variance, _ = self.model.cumulants
        chances, given_ability, density = self.reaching(np.array(self.model.scale.cuts, dtype=float))
        # A score bears on a cut twice: it tells about ability, and its points count.
        covariance = (self.posterior * (given_ability - chances[:, :, None])) @ mean.T
        covariance += (self.posterior * density) @ variance.T
        doubt = chances * (1 - chances)
        explained = np.einsum("csq,cs->sq", covariance * covariance, (doubt > 0) / (doubt + DAMP))
        explained /= self.posterior @ (variance + mean**2).T - (self.posterior @ mean.T) ** 2 + 1e-12
        return chances, np.where(self.unasked > 0, explained, -1)


DAMP = 1e-3


def temper(chances: Array, caution: float) -> Array:
    """Divide the log-odds by `caution`. Certainty stays certain."""
    yes, no = chances ** (1 / caution), (1 - chances) ** (1 / caution)
    return yes / (yes + no)


def band_chances(reaching_cuts: Array, caution: float) -> Array:
    """Turn the chances of reaching each cut (cuts × …) into the chances of each band (bands × …)."""
    tempered = np.minimum.accumulate(temper(reaching_cuts, caution), axis=0)
    return -np.diff(tempered, axis=0, prepend=1, append=0) + 0.0
