"""Import and remove ontologies, and keep the concept map up to date."""

from datetime import timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.jobs.services import request_job
from feedback.models import Library, OntologyFile, TopicSet
from feedback.ontologies.ontology import OntologyError, tidy
from feedback.queries.ontologies import LINK_CONCEPTS, READ_ONTOLOGY, files_of, replaced_by

PREVIEW_LIFE = timedelta(days=1)


@transaction.atomic
def stage_ontology(library: Library, name: str, content: bytes) -> OntologyFile:
    """Hand a file to the worker for a preview, or return the one that already has this content."""
    files_of(library).filter(is_published=False, added_at__lt=timezone.now() - PREVIEW_LIFE).delete()
    file, _is_new = files_of(library).get_or_create(
        library=library, fingerprint=sha256(content).hexdigest(), defaults={"name": tidy(name), "source": content}
    )
    if not file.language:
        # It may have failed only for its name's ending.
        OntologyFile.objects.filter(pk=file.pk).update(name=tidy(name))
        request_job(READ_ONTOLOGY, str(file.pk))
    return file


@transaction.atomic
def publish_ontology(file: OntologyFile) -> None:
    """A file that is known to be sound need not have been read yet. Raises `OntologyError`, and changes nothing."""
    Library.objects.select_for_update(no_key=True).get(pk=file.library_id)
    replaced_by(file).delete()
    OntologyFile.objects.filter(pk=file.pk).update(is_published=True)
    total = files_of(file.library).filter(is_published=True).aggregate(total=Sum("concepts", default=0))["total"]
    if total > limits.MAX_CONCEPTS:
        message = _("A library holds at most %(limit)d concepts. Remove another file first.")
        raise OntologyError(message % {"limit": limits.MAX_CONCEPTS})
    relink(file.library)


@transaction.atomic
def remove_ontology(file: OntologyFile) -> None:
    file.delete()
    if file.is_published:
        relink(file.library)


def relink(library: Library) -> None:
    request_job(LINK_CONCEPTS, str(library.pk))


def relink_new_topics(instance: TopicSet, created: bool, **signal: object) -> None:
    if created and any(instance.terms):
        relink(instance.library)
