"""Write a confirmed file of questions into its bank."""

import time
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import connection
from django.utils.translation import gettext as _

from assessment.formats.staged import StagedBank
from assessment.media_names import REFERENCE
from assessment.models import QuestionImport
from assessment.queries.exchange import is_staged, known_questions, staged_bank
from assessment.services.imports import discard, open_holding, publish
from assessment.services.media import store_media
from assessment.services.questions import create_questions
from eduadapt.courses.models import Course
from eduadapt.jobs.running import JobError, Run

BATCH = 60
# SQLite keeps no queue of writers, so one that never paused would shut the students out.
PAUSE_SECONDS = 0.02


def import_questions(run: Run) -> None:
    imports = QuestionImport.objects.select_related("course", "holding", "quiz__activity")
    while record := imports.filter(pk=UUID(run.subject), published_at=None).first():
        if record.holding:
            discard(record.holding)
        if not is_staged(record):
            raise JobError(_("The file is no longer kept. Nothing was imported. Upload it again."))
        with run.publishing():
            holding = open_holding(record)
        try:
            with staged_bank(record) as staged:
                _write_and_publish(run, record, staged, holding)
        except ValidationError as refusal:
            raise JobError(_("Nothing was imported. %(cause)s") % {"cause": refusal.messages[0]}) from refusal
        finally:
            discard(holding)


def _write_and_publish(run: Run, record: QuestionImport, staged: StagedBank, holding: Course) -> None:
    """Publishes nothing if another import got in first, since that may have brought the same questions."""
    published = record.course.question_imports.exclude(published_at=None)
    imports_before, fingerprints = published.count(), staged.contents.fingerprints
    questions = known_questions(record.course, fingerprints)
    new = [place for place in range(len(fingerprints)) if place not in questions]
    stored: set[str] = set()
    for start in range(0, len(new), BATCH):
        places = new[start : start + BATCH]
        drafts = [question.draft for question in staged.questions(places)]
        shown = set(REFERENCE.findall(repr(drafts))) - stored
        store_media(holding, {name: content for name in shown if (content := staged.file(name))})
        stored |= shown
        with run.publishing():
            questions.update(zip(places, (each.pk for each in create_questions(holding, drafts)), strict=True))
        run.report((start + len(places)) / len(new))
        if connection.vendor == "sqlite":
            time.sleep(PAUSE_SECONDS)
    record.added = {str(questions[place]): fingerprints[place] for place in new}
    with run.publishing():
        record.save(update_fields=["added"])
    with run.publishing():
        Course.objects.select_for_update(no_key=True).get(pk=record.course_id)
        if published.count() == imports_before:
            publish(record, holding, [questions[place] for place in sorted(questions)])
