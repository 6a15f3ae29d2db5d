"""A library's ontology files, and the jobs that read and link them."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from eduadapt.courses.queries.access import Visitor
from feedback.models import Library, OntologyFile
from feedback.queries.access import Access, library_for_manager

# The subject of the first kind of job is a file's id, and of the second a library's.
READ_ONTOLOGY, LINK_CONCEPTS = "feedback.read_ontology", "feedback.link_concepts"


def files_of(library: Library) -> QuerySet[OntologyFile]:
    return library.ontology_files.defer("content", "source")


def replaced_by(file: OntologyFile) -> QuerySet[OntologyFile]:
    """A file takes the place of any other of its name."""
    return files_of(file.library).filter(name=file.name, is_published=True).exclude(pk=file.pk)


def ontology_for_manager(user: Visitor, file_id: UUID) -> tuple[Access, OntologyFile]:
    file = get_object_or_404(OntologyFile.objects.defer("content", "source"), pk=file_id)
    return library_for_manager(user, file.library_id), file
