"""Condition the mixed model on the grades so far. Training and pages share this, for many students or many plans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curricula.estimates.effects import Effects, excess_load, luck
from curricula.estimates.history import Sheet, pairs_equal
from curricula.estimates.records import Floats, Indices, Mask, Outcome, Retake
from curricula.estimates.subjects import FIELD, NO_GROUP, SUBJECT

# About how far a score lies from the student's own level.
USUAL_SCATTER = 0.55


@dataclass(frozen=True)
class Prior:
    """What the model says of a sheet before it sees any of its grades. Arrays are (students, entries)."""

    effects: Effects
    sheet: Sheet
    member: Indices  # (levels, students, entries)
    mean: Floats
    shared: Floats  # (students, entries, entries)
    luck: Floats

    @classmethod
    def of(cls, effects: Effects, sheet: Sheet, groups: tuple[Indices, Indices], profiles: Floats) -> "Prior":
        """`groups` is what `Groups.find` gave for the codes that the sheet's subjects index."""
        member, field = groups[0][:, sheet.subject], groups[1][sheet.subject]
        by_term = effects.by_term[sheet.term.clip(0, len(effects.by_term) - 1)]
        mean = by_term + effects.ease[member].sum(0) + effects.suiting(member, profiles)
        doubt = np.where(member == NO_GROUP, effects.unseen_doubt[:, None, None], effects.doubt[member])
        shared = effects.shared_variance(sheet, field) + sheet.same_subject * doubt[SUBJECT][:, :, None]
        shared += pairs_equal(field) * doubt[FIELD][:, :, None] * pairs_equal(member[FIELD])
        return cls(
            effects, sheet, member, mean, shared, effects.variances[-1] * luck(sheet.credits, effects.usual_credits)
        )


class Forecast:
    """`known` is (students, entries), and `taken` is (students, variants of their plan, entries).

    Variants differ only in entries that are not known. Results are (students, variants), or shaped like these two.
    """

    def __init__(self, prior: Prior, known: Mask, taken: Mask, retake: Retake) -> None:
        effects, sheet = prior.effects, prior.sheet
        self.prior, self.known, self.planned = prior, known, taken & ~known[:, None]
        self.load = (taken * sheet.credits[:, None]) @ pairs_equal(sheet.term).astype(float)
        repeated = taken.astype(np.float32) @ sheet.follows.astype(np.float32) > 0
        circumstances = effects.overload * excess_load(self.load, effects.usual_load) + effects.retaking * repeated
        mean = prior.mean + circumstances[:, 0]
        self.points = np.where(known, sheet.points, 0)
        self.surprise = known * (effects.scale.score(self.points) - mean)

        # Only the columns in which somebody has a grade need solving.
        seen = np.flatnonzero(known.any(0))
        links = prior.shared[:, seen] * known[:, seen, None]
        among = links[:, :, seen] * known[:, None, seen] + prior.luck[:, seen, None] * np.eye(len(seen))
        gains = np.linalg.inv(among) @ links
        self.score = mean + (self.surprise[:, None, seen] @ gains)[:, 0]
        self.doubt = prior.shared - links.transpose(0, 2, 1) @ gains
        self.deviation = np.sqrt(np.einsum("see->se", self.doubt) + prior.luck)

        floor = np.full(known.shape, -np.inf)
        if retake == Retake.BEST:
            floor = np.where(sheet.same_subject & known[:, :, None], self.points[:, :, None], -np.inf).max(1)
        expected, self.slope = effects.scale.expect(self.score, self.deviation, floor)
        self.expected = expected[:, None] + self.slope[:, None] * (circumstances - circumstances[:, :1])

        counted = sheet.counted(retake, known, taken)
        self.credits = counted.sum(2)
        self.shares = counted * self.planned / self.credits[..., None].clip(1e-9)
        # The final GPA is `banked + open * (the GPA of the planned subjects)`.
        self.banked = (counted * self.points[:, None]).sum(2) / self.credits.clip(1e-9)
        self.open = self.shares.sum(2)
        self.rest = self._over_planned(self.expected)

    @cached_property
    def rest_deviation(self) -> Floats:
        """The standard deviation of `rest`."""
        reach = self.shares * self.slope[:, None]
        variance = self.variance_of(reach) + (reach**2 * self.prior.luck[:, None]).sum(2)
        return np.asarray(np.sqrt(variance) / self.open.clip(1e-9) + 0.01 * self.prior.effects.scale.spread)

    def variance_of(self, weights: Floats) -> Floats:
        """That of a weighted sum of scores, without luck."""
        return np.asarray((weights @ self.doubt * weights).sum(2).clip(0))

    @cached_property
    def newness(self) -> Floats:
        """For each student: 1 with no grades, a half after a usual term, a third after two."""
        return np.asarray(1 / (1 + (self.known * self.prior.sheet.credits).sum(1) / self.prior.effects.usual_load))

    def correcting_features(self, *, started: bool) -> Floats:
        """What may show the model to be off, as (students, variants, features). The first is the forecast itself.

        Before any grade, the choice of subjects is all that tells how able a student is. After one, only the record
        speaks, since joining abler classmates makes nobody abler, and must not raise the estimate.
        """
        effects, member = self.prior.effects, self.prior.member
        rest = (self.rest - effects.scale.mean) / effects.scale.spread
        company = effects.company[member]
        if started:
            scatter = np.abs(self.surprise - self._over_known(self.surprise)[:, None]) - USUAL_SCATTER
            grades = (self.points - effects.scale.mean) / effects.scale.spread
            record = (grades, company.sum(0), self._relative_load[:, 0], scatter)
            columns = [self._over_known(each)[:, None] for each in record]
            columns[0] = columns[0] - rest * (1 - self.newness[:, None])
        else:
            choices = (company.sum(0), company[SUBJECT], effects.ease[member].sum(0))
            columns = [self._over_planned(each[:, None]) for each in choices]
            columns.append(self._over_planned(self._relative_load))
        return np.stack(np.broadcast_arrays(rest, rest**2, *columns), axis=-1)

    def failing_features(self) -> Floats:
        """(students, entries, features)"""
        effects = self.prior.effects
        failing = 10 * effects.failing[self.prior.member].sum(0)
        # Were scores normal and failures rare, the log odds would fall by about 2 for each standard deviation.
        margin = 2 * self.score / self.deviation
        return np.stack([np.ones_like(margin), margin, self.deviation, failing], -1)

    def finishing_features(self) -> Floats:
        """(students, features). None is about the plan, since the paths of those who left are short for that reason."""
        effects, sheet = self.prior.effects, self.prior.sheet
        grades = self._over_known(effects.scale.score(self.points))
        failed = self._over_known(5.0 * (sheet.outcome == Outcome.FAILED))
        load = self._over_known(self._relative_load[:, 0])
        return np.stack([np.ones_like(grades), np.log(self.newness), self.newness, grades, failed, load], -1)

    @property
    def _relative_load(self) -> Floats:
        return np.asarray(np.log(self.load.clip(1e-9) / self.prior.effects.usual_load))

    def _over_planned(self, values: Floats) -> Floats:
        return np.asarray((self.shares * values).sum(2) / self.open.clip(1e-9))

    def _over_known(self, values: Floats) -> Floats:
        """An average that starts from zero, and trusts the grades as they add up."""
        return np.asarray(
            (self.known * self.prior.sheet.credits * values).sum(1) * self.newness / self.prior.effects.usual_load
        )
