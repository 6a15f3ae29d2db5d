"""What both versions of QTI come down to: places to answer in, and a program that scores the answers.

QTI states no key. So the item's own program is run on trial answers, and the key is read off its scores.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from django.utils.translation import gettext as _

from assessment.formats.answer_lists import QuestionError
from eduadapt import limits

# The name of a response, and a value given for it.
Pick = tuple[str, str | Decimal]
Responses = dict[str, list[str | Decimal]]
LARGEST_EXPONENT = 300


@dataclass
class Slot:
    """One box, or one list to choose from. All text here is HTML."""

    response: str
    # "choice", "multiple", "typed" or "numerical"; or "listed", a box whose accepted answers are written as options.
    kind: str
    options: dict[str, str] = field(default_factory=dict)
    prompt: str = ""
    shuffle: bool = False
    most_ticks: int = 0
    # The listed answers that need only occur in what is typed.
    contained: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Outcome:
    score: float
    feedback: frozenset[str]


class Program(ABC):
    """Scores are not cut off at 0 or at `ceiling`, so that a penalty shows."""

    ceiling: float | None = None
    steps = 0

    def run(self, picks: Iterable[Pick]) -> Outcome:
        responses: Responses = {}
        for name, value in picks:
            responses.setdefault(name, []).append(value)
        return self.outcome(responses)

    def step(self) -> None:
        self.steps += 1
        if self.steps > limits.MAX_QTI_STEPS:
            raise QuestionError(_("Its rules take more than %(limit)d steps.") % {"limit": limits.MAX_QTI_STEPS})

    @abstractmethod
    def outcome(self, responses: Responses) -> Outcome: ...

    @abstractmethod
    def intended(self, response: str) -> list[str]:
        """The values that the item seems to want, best first."""

    @abstractmethod
    def mentioned(self, response: str) -> list[str]:
        """Every text that the program may compare the response with."""

    @abstractmethod
    def boundaries(self, response: str) -> set[Decimal]:
        """Every number at which the score of a numerical response may change."""


def unfollowable() -> QuestionError:
    return QuestionError(_("It is marked by rules that cannot be turned into a key."))


def number(text: object) -> Decimal | None:
    try:
        value = Decimal(str(text).strip())
    except InvalidOperation:
        return None
    return value if value.is_finite() and abs(value.adjusted()) < LARGEST_EXPONENT else None


def required_number(text: object) -> Decimal:
    value = number(text)
    if value is None:
        raise unfollowable()
    return value
