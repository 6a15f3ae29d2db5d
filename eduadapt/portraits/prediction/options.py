"""What a teacher may choose, and why a history may be refused."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from eduadapt.storing import Storable

FEWEST_STUDENTS = 20
FEWEST_OF_EACH = 5
# A smaller group's figures would say little, and could give one student away.
SMALLEST_GROUP = 5


class Method(StrEnum):
    ENSEMBLE = "ensemble"
    LOGISTIC = "logistic"
    TREE = "tree"
    BOOSTED = "boosted"
    FUSION = "fusion"


class TreeKind(StrEnum):
    CART = "cart"
    C45 = "c45"
    ID3 = "id3"


@dataclass(frozen=True)
class Options(Storable):
    tree: TreeKind = TreeKind.CART
    max_depth: int = 6  # this and `min_leaf` are the single tree's pre-pruning
    min_leaf: int = 5
    prune: bool = True  # its post-pruning
    keep_giveaways: bool = False
    explain: bool = True  # without it the report has no comparison, fusion table, weights, splits or importance


class Why(StrEnum):
    """A column was left out."""

    ID_LIKE = "id-like"
    CONSTANT = "constant"  # or nearly, or empty
    GIVEAWAY = "giveaway"


CAUSES = {
    Why.GIVEAWAY: "Left out for giving the outcome away",
    Why.ID_LIKE: "Left out for looking like names or ids",
    Why.CONSTANT: "Left out for hardly varying",
}


class Shortage(StrEnum):
    ONE_OUTCOME = "one outcome"
    TOO_FEW = "too few"  # under FEWEST_STUDENTS, or under FEWEST_OF_EACH who passed or who failed
    NO_FACTS = "no facts"  # every column was left out


class TrainingError(ValueError):
    """Nothing can be learnt from this history. `passed` and `failed` count its students."""

    def __init__(self, shortage: Shortage, passed: int, failed: int, left_out: Mapping[str, Why] | None = None) -> None:
        self.shortage, self.passed, self.failed, self.left_out = shortage, passed, failed, left_out or {}
        super().__init__(self.words({}))

    def words(self, names: Mapping[str, str]) -> str:
        """`names` are for the columns that people know by another."""
        counts = f"Of the past students, {self.passed} passed and {self.failed} failed."
        need = f"at least {FEWEST_STUDENTS} students, of whom {FEWEST_OF_EACH} passed and {FEWEST_OF_EACH} failed"
        words = {
            Shortage.ONE_OUTCOME: f"There is only one outcome. {counts} A model needs {need}.",
            Shortage.TOO_FEW: f"There are too few students. {counts} A model needs {need}.",
            Shortage.NO_FACTS: "No column is left to learn from, such as a mark or an attendance figure.",
        }[self.shortage]
        for why, cause in CAUSES.items():
            if columns := [f"“{names.get(column, column)}”" for column, own in self.left_out.items() if own == why]:
                words += f" {cause}: {', '.join(columns)}."
        return words
