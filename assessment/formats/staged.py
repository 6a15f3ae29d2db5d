"""A bank that has been read, packed so that one page of it, or one picture, can be had without the rest."""

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from assessment.drafts import Draft, Json, SharedText
from assessment.formats.bank import Bank, ReadQuestion, Skipped

PER_PART = 20


@dataclass(frozen=True)
class Contents:
    """`warned` and `known` hold the places of the questions with warnings, and of those in the bank already."""

    fingerprints: list[str]
    warned: list[int]
    known: list[int]


def fingerprint(name: str, kind: str, stem: str, content: Json, key: Json, feedback: str, passage: str) -> str:
    """Equal for two questions that differ in points and topics at most."""
    # A whole number may come back from a database or a file with a decimal point, or without.
    parts = json.loads(json.dumps([name, kind, stem, content, key, feedback, passage]), parse_int=float)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def fingerprint_of(draft: Draft) -> str:
    passage = draft.passage.text if draft.passage else ""
    return fingerprint(draft.name, draft.kind, draft.stem, draft.content, draft.key, draft.feedback, passage)


def pack(bank: Bank, contents: Contents, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("contents", json.dumps(contents, default=vars))
        packed.writestr("skipped", json.dumps(bank.skipped, default=vars))
        for start in range(0, len(bank.questions), PER_PART):
            part = json.dumps(bank.questions[start : start + PER_PART], default=vars)
            packed.writestr(f"questions/{start // PER_PART}", part, zipfile.ZIP_DEFLATED, 1)
        for name, content in bank.files.items():
            packed.writestr(f"media/{name}", content)


class StagedBank:
    def __init__(self, file: IO[bytes]) -> None:
        self._packed = zipfile.ZipFile(file)

    @cached_property
    def contents(self) -> Contents:
        return Contents(**json.loads(self._packed.read("contents")))

    @cached_property
    def skipped(self) -> list[Skipped]:
        return [Skipped(**each) for each in json.loads(self._packed.read("skipped"))]

    def questions(self, places: Iterable[int]) -> Iterator[ReadQuestion]:
        number, part = None, []
        for place in places:
            if place // PER_PART != number:
                number = place // PER_PART
                part = json.loads(self._packed.read(f"questions/{number}"))
            fields, warnings = part[place % PER_PART]["draft"], part[place % PER_PART]["warnings"]
            passage = fields["passage"] and SharedText(**fields["passage"])
            yield ReadQuestion(Draft(**fields | {"passage": passage}), warnings)

    def file(self, name: str) -> bytes | None:
        try:
            return self._packed.read(f"media/{name}")
        except KeyError:
            return None
