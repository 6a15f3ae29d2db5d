"""What training found, for the model's page. Every chance is the chance of passing."""

from dataclasses import dataclass, field

from eduadapt.portraits.prediction.options import Method, Why
from eduadapt.storing import Storable


@dataclass(frozen=True)
class Quality:
    """How a method did on students that it had not learnt from. `low` and `high` are the AUC's 95% range."""

    method: Method
    auc: float
    low: float
    high: float
    brier: float

    @property
    def beats_chance(self) -> bool:
        return self.low > 0.5


@dataclass(frozen=True)
class RocPoint:
    """Flagging everyone under some chance."""

    false_alarms: float  # the share flagged of those who passed
    caught: float  # the share flagged of those who failed


@dataclass(frozen=True)
class CalibrationBin:
    students: int
    predicted: float
    passed: float  # a share


@dataclass(frozen=True)
class FusionRow:
    logistic_weight: float  # boosted trees have the rest
    auc: float


@dataclass(frozen=True)
class Weight:
    """The change in the log-odds of passing: for a level, or else for one standard deviation more."""

    column: str
    level: str | None  # "" is an empty cell
    weight: float


@dataclass(frozen=True)
class Ranked:
    column: str
    value: float


@dataclass(frozen=True)
class LeftOut:
    column: str
    why: Why


@dataclass(frozen=True)
class Report(Storable):
    """Weights and rankings come largest first."""

    students: int
    failed: int
    quality: Quality
    roc: list[RocPoint]
    calibration: list[CalibrationBin]
    columns: list[str]  # those used
    left_out: list[LeftOut]
    giveaways: list[Ranked]  # each with its own AUC, whether it was left out or kept
    comparison: list[Quality] = field(default_factory=list)  # every method, on the same folds
    fusion: list[FusionRow] = field(default_factory=list)
    weights: list[Weight] = field(default_factory=list)  # of the logistic method
    splits: list[Ranked] = field(default_factory=list)  # in the boosted trees; for the method `tree`, in that tree
    importance: list[Ranked] = field(default_factory=list)  # the AUC lost when the column is shuffled

    @property
    def beats_chance(self) -> bool:
        return self.quality.beats_chance

    @property
    def base_rate(self) -> float:
        """The share who passed."""
        return 1 - self.failed / self.students

    @property
    def base_brier(self) -> float:
        """The Brier score of giving everyone the base rate."""
        return self.base_rate * (1 - self.base_rate)
