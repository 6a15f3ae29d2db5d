"""A question as a teacher wrote it or a file holds it, before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class SharedText:
    """A reading passage or a recording. Questions with the same title and text share one."""

    title: str
    text: str


@dataclass(frozen=True)
class Draft:
    """With no stem, it is only a column of results. Each question type says what `content` and `key` hold."""

    name: str
    points: float = 1
    kind: str = ""
    stem: str = ""
    content: Json = field(default_factory=dict)
    key: Json = field(default_factory=dict)
    feedback: str = ""
    topics: Sequence[str] = ()
    passage: SharedText | None = None
