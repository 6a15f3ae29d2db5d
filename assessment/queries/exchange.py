"""Read what importing and exporting questions need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.core.files.storage import default_storage
from django.shortcuts import get_object_or_404

from assessment.drafts import Draft
from assessment.formats.staged import StagedBank, fingerprint
from assessment.media_names import REFERENCE
from assessment.models import Media, QuestionImport
from assessment.queries.bank import draft_of
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import Visitor

IMPORT = "import_questions"
FINGERPRINTED = (
    *("name", "key__version__kind", "key__version__stem", "key__version__content"),
    *("key__data", "key__feedback", "key__version__passage_text"),
)
FETCHED_AT_ONCE = 500


def import_for_teacher(user: Visitor, import_id: UUID) -> QuestionImport:
    imports = QuestionImport.objects.select_related("course", "quiz__activity").defer("added")
    return get_object_or_404(imports, pk=import_id, course__teachers=user.pk)


def is_staged(record: QuestionImport) -> bool:
    return default_storage.exists(record.path)


@contextmanager
def staged_bank(record: QuestionImport) -> Iterator[StagedBank]:
    with default_storage.open(record.path) as file:
        yield StagedBank(file)


def known_questions(course: Course, fingerprints: Sequence[str]) -> dict[int, UUID]:
    """The bank's question for each place of a file that is there already, as it is now or as it was imported.

    Each stands for one place only, so that the copies within one file all arrive, and arrive once.
    """
    arrived: dict[str, str] = {}
    for added in course.question_imports.exclude(published_at=None).values_list("added", flat=True):
        arrived |= added
    holders: defaultdict[str, list[UUID]] = defaultdict(list)
    for pk, *fields in course.questions.order_by("-created_at").values_list("pk", *FINGERPRINTED).iterator():
        for each in {fingerprint(*fields), arrived.get(str(pk), "")}:
            holders[each].append(pk)
    known: dict[UUID, int] = {}
    for place, each in enumerate(fingerprints):
        while holders[each]:
            if known.setdefault(holders[each].pop(), place) == place:
                break
    return {place: pk for pk, place in known.items()}


def drafts_in(course: Course, question_ids: Sequence[UUID]) -> list[Draft]:
    """In the order given. Another course's questions are passed over."""
    questions = course.questions.select_related("key__version__passage").prefetch_related("topics")
    drafts = []
    for start in range(0, len(question_ids), FETCHED_AT_ONCE):
        wanted = question_ids[start : start + FETCHED_AT_ONCE]
        found = questions.in_bulk(wanted)
        drafts += [draft_of(found[pk]) for pk in wanted if pk in found]
    return drafts


def files_shown_by(course: Course, drafts: Iterable[Draft]) -> dict[str, bytes]:
    names = {name for draft in drafts for name in REFERENCE.findall(repr(draft))}
    files = {}
    for media in Media.objects.filter(course=course):
        if media.name in names and default_storage.exists(media.path):
            with default_storage.open(media.path) as file:
                files[media.name] = file.read()
    return files
