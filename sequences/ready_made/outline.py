"""How a ready-made questionnaire is written down."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    text: str
    trait: str
    options: list[str]
    is_required: bool = True
    is_sensitive: bool = False


@dataclass(frozen=True)
class Statements:
    """A scale and its items."""

    name: str
    description: str
    levels: list[str]
    raising: list[str]  # agreeing points to the last level
    lowering: list[str]
    part_of: str = ""


@dataclass(frozen=True)
class Outline:
    title: str
    summary: str  # for the teacher
    introduction: str  # for the student
    choices: list[Choice] = field(default_factory=list)
    scales: list[Statements] = field(default_factory=list)
