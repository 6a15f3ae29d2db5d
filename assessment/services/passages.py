"""Store the passages that questions share."""

from collections.abc import Iterable

from assessment.drafts import SharedText
from assessment.models import Passage
from eduadapt.courses.models import Course


def passages_for(course: Course, texts: Iterable[SharedText | None]) -> dict[SharedText, Passage]:
    """Get or make the course's passage for each title and text."""
    wanted = {text: None for text in texts if text}
    if not wanted:
        return {}
    held = {SharedText(passage.title, passage.text): passage for passage in course.passages.all()}
    new = {text: Passage(course=course, title=text.title, text=text.text) for text in wanted if text not in held}
    Passage.objects.bulk_create(new.values())
    return held | new
