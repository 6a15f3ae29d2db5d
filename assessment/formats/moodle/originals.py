"""Each exported question also carries itself as it is kept here, in an element that Moodle ignores.

That brings back what Moodle cannot say: Markdown as typed, passages, rubrics and exact credits. A fingerprint of the
whole question tells when someone has edited the file, and then what Moodle would read counts instead.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from django.utils.translation import gettext as _

from assessment.drafts import Draft, SharedText

TAG = "eduadapt"
# Marks a description that is there only to show a passage in Moodle.
PASSAGE_TAG = "eduadapt_passage"
# What `content` and `key` hold is checked later, as for every format.
FIELDS = {
    **dict.fromkeys(("name", "kind", "stem", "feedback"), str),
    **{"points": int | float, "content": dict, "key": dict, "topics": list, "passage": dict | None},
}
DEEPEST = 10


def attach_original(question: Element, draft: Draft) -> None:
    original = SubElement(question, TAG)
    original.text = json.dumps(vars(draft), default=vars, separators=(",", ":"))
    original.set("fingerprint", _fingerprint(question))


def original_of(question: Element, warnings: list[str]) -> Draft | None:
    original = question.find(TAG)
    if original is None:
        return None
    if original.get("fingerprint") == _fingerprint(question):
        with suppress(ValueError, TypeError, RecursionError):
            # No float holds a whole number of any length.
            return _draft(json.loads(original.text or "", parse_int=lambda n: int(n) if len(n) < 16 else float(n)))
    warnings.append(_("It was edited after its export, so it is read as Moodle would: check its passage and marking."))
    return None


def _draft(fields: Any) -> Draft:
    draft = Draft(**fields)
    if not all(isinstance(getattr(draft, name), kind) for name, kind in FIELDS.items()) or _depth(fields) > DEEPEST:
        raise TypeError
    passage = None if draft.passage is None else SharedText(**fields["passage"])
    if not all(isinstance(text, str) for text in (*draft.topics, *(vars(passage).values() if passage else ()))):
        raise TypeError
    return replace(draft, topics=tuple(draft.topics), passage=passage)


def _depth(value: Any) -> int:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inside), default=0)


def _fingerprint(question: Element) -> str:
    """Spacing does not count, since editors and XML parsers change it."""
    parts = (
        f"<{each.tag}{sorted(each.attrib.items()) if each.tag != TAG else ''}>{each.text or ''}"
        for each in question.iter()
    )
    return hashlib.sha256("".join("".join(parts).split()).encode()).hexdigest()[:32]
