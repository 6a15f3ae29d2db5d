import re
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.editors.base import Editor
from assessment.question_types.editors.gap_syntax import Gap, read_gap, write_gap
from assessment.question_types.gap_text import MARKER
from eduadapt import limits

# Two brackets that open no gap are written with an exclamation mark.
LITERAL = "[[!"
BRACKETS = re.compile(r"\[\[!|\[\[((?:\\.|[^\[\]\\])*+)\]\]|\[\[(?!\[)", re.DOTALL)


class GapsEditor(Editor):
    """The gaps and their answers are written in the stem, so it has no fields of its own."""

    about = _("Students fill the gaps in a text, by typing or from drop-down lists.")
    stem_label = _("Text with gaps")
    stem_help_template = "assessment/question_types/gaps_help.html"

    @cached_property
    def stored_gaps(self) -> list[Gap]:
        return list(zip(self.stored.content["gaps"], self.stored.key["gaps"], strict=True)) if self.stored else []

    def stem_to_edit(self) -> str:
        sources = {f"[[{number}]]": f"[[{write_gap(*gap)}]]" for number, gap in enumerate(self.stored_gaps, start=1)}
        return re.sub(
            rf"{MARKER.pattern}|\[\[(?!{MARKER.pattern[2:]})",
            lambda found: sources.get(found[0], LITERAL + found[0][2:]),
            super().stem_to_edit(),
        )

    def _gap(self, number: int, source: str, untouched: dict[str, Gap]) -> Gap:
        was = self.stored_gaps[number] if number < len(self.stored_gaps) else None
        if was and write_gap(*was) == source:
            return was
        content, key = untouched.get(source) or read_gap(source)
        if was and "shuffle" in was[0] and "shuffle" in content:
            content = content | {"shuffle": was[0]["shuffle"]}
        return content, key

    def read_stem(self, text: str) -> tuple[str, Json, Json]:
        if self.stored and text == self.stem_to_edit():
            return self.stored.stem, self.stored.content, self.stored.key
        untouched, gaps = {write_gap(*gap): gap for gap in self.stored_gaps}, list[Gap]()

        def marker(found: re.Match[str]) -> str:
            if found[0] == LITERAL:
                return "[["
            try:
                if found[1] is None:
                    raise ValidationError(gettext("Close it with ]]. Inside a gap, write a bracket as \\[ or \\]."))
                gaps.append(self._gap(len(gaps), found[1], untouched))
            except ValidationError as fault:
                details = {"number": len(gaps) + 1, "fault": fault.messages[0]}
                raise ValidationError(gettext("Gap %(number)d: %(fault)s") % details) from None
            return f"[[{len(gaps)}]]"

        stem = BRACKETS.sub(marker, text)
        if not gaps:
            raise ValidationError(gettext("Make a gap by putting its answer in double square brackets: [[Paris]]."))
        if len(gaps) > limits.MAX_QUESTION_PARTS:
            raise ValidationError(
                gettext("A question can have at most %(most)d gaps.") % {"most": limits.MAX_QUESTION_PARTS}
            )
        if len(MARKER.findall(stem)) != len(gaps):
            raise ValidationError(gettext("A bare number in double brackets is always a gap. Put spaces round it."))
        return stem, {"gaps": [content for content, _key in gaps]}, {"gaps": [key for _content, key in gaps]}
