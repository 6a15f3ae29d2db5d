"""What a file of questions holds, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.media_names import media_name
from eduadapt import limits


class FormatError(Exception):
    """The whole file is refused. The message names the cause."""


@dataclass(frozen=True)
class ReadQuestion:
    draft: Draft
    warnings: list[str]


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass
class Bank:
    """Every item of the file is in `questions` or in `skipped`."""

    questions: list[ReadQuestion] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    # A small file can repeat one long passage, or one question of a bank, any number of times.
    _characters: int = field(default=0, compare=False, repr=False)

    def add(self, draft: Draft, warnings: Iterable[str] = ()) -> None:
        self._make_room()
        self._characters += len(repr(draft))
        if self._characters > limits.MAX_UNPACKED_BYTES:
            message = _("Together, the questions hold more than %(limit)d MB of text. Split the file.")
            raise FormatError(message % {"limit": limits.MAX_UNPACKED_BYTES // limits.MEGABYTE})
        self.questions.append(ReadQuestion(draft, list(warnings)))

    def skip(self, name: str, reason: str) -> None:
        self._make_room()
        self.skipped.append(Skipped(name, reason))

    def _make_room(self) -> None:
        if len(self.questions) + len(self.skipped) >= limits.MAX_QUESTIONS:
            message = _("The file holds more than %(limit)d questions. Split it into smaller files.")
            raise FormatError(message % {"limit": limits.MAX_QUESTIONS})

    def add_file(self, content: bytes) -> str | None:
        """Return the address by which text refers to it, or None if browsers could not show it."""
        name = media_name(content)
        if name:
            self.files[name] = content
        return name and f"media:{name}"
