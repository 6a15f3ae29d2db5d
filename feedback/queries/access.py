"""Fetch libraries and documents for a user. Whatever a user may not see does not exist for them."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import Course, Enrolment
from eduadapt.courses.queries.access import Visitor, teaches
from feedback.models import Batch, Document, Library, LinkList, OntologyFile


@dataclass(frozen=True)
class Access:
    """One user in one library."""

    user: User
    library: Library
    is_teacher: bool  # of this library's course

    @cached_property
    def learner(self) -> Learner | None:
        """None for a teacher who has rated nothing yet."""
        return Learner.objects.filter(user=self.user).first()

    @property
    def may_manage(self) -> bool:
        return self.is_teacher or self.library.is_shelf

    @property
    def may_add(self) -> bool:
        return self.may_manage or self.library.students_may_share

    @property
    def sharer(self) -> Learner | None:
        """Whom the documents that this user adds are shared by."""
        return None if self.may_manage else self.learner

    def has_shared(self, document: Document) -> bool:
        return self.learner is not None and document.shared_by_id == self.learner.pk

    def may_change(self, document: Document) -> bool:
        return self.may_manage or self.has_shared(document)


def courses_for(user: Visitor) -> QuerySet[Course]:
    """Those that the user teaches or is enrolled in."""
    user_id = user.pk or -1
    taught = Course.teachers.through.objects.filter(user=user_id).values("course")
    taken = Enrolment.objects.filter(learner__user=user_id, status=Enrolment.Status.ACTIVE).values("course")
    return Course.objects.filter(Q(pk__in=taught) | Q(pk__in=taken))


def courses_to_share_with(user: User) -> QuerySet[Course]:
    closed = Library.objects.filter(students_may_share=False).exclude(course__teachers=user)
    return courses_for(user).exclude(library__in=closed).order_by("title")


def libraries_for(user: Visitor) -> QuerySet[Library]:
    shelf = Q(owner__in=Learner.objects.filter(user=user.pk or -1))
    return Library.objects.filter(shelf | Q(course__in=courses_for(user))).select_related("course")


def library_for(user: Visitor, library_id: UUID) -> Access:
    library = get_object_or_404(libraries_for(user), pk=library_id)
    assert isinstance(user, User)
    return Access(user, library, library.course_id is not None and teaches(user, library.course_id))


def library_for_manager(user: Visitor, library_id: UUID) -> Access:
    """For a teacher of the course, or the owner of the shelf."""
    access = library_for(user, library_id)
    if not access.may_manage:
        raise Http404
    return access


def library_for_teacher(user: Visitor, library_id: UUID) -> Access:
    access = library_for(user, library_id)
    if not access.is_teacher:
        raise Http404
    return access


def document_for(user: Visitor, document_id: int) -> tuple[Access, Document]:
    document = get_object_or_404(Document.objects.defer("text"), pk=document_id)
    access = library_for(user, document.library_id)
    document.library = access.library
    return access, document


def document_to_change(user: Visitor, document_id: int) -> tuple[Access, Document]:
    access, document = document_for(user, document_id)
    if not access.may_change(document):
        raise Http404
    return access, document


def shared_by(user: Visitor) -> QuerySet[Document]:
    """In any course, including those that the user has left."""
    return Document.objects.filter(shared_by__user=user.pk or -1).select_related("library__course").defer("text")


def batch_for(user: Visitor, batch_id: UUID) -> tuple[Access, Batch]:
    batch = get_object_or_404(Batch, pk=batch_id, user=user.pk or -1)
    return library_for(user, batch.library_id), batch


def shelf_owners() -> QuerySet[User]:
    """A teacher who could reset one of these accounts could read what its owner keeps private."""
    models = (Document, Batch, LinkList, OntologyFile)
    kept = (Exists(model.objects.filter(library=OuterRef("pk"))) for model in models)
    return User.objects.filter(Exists(Library.objects.filter(Q(*kept, _connector=Q.OR), owner__user=OuterRef("pk"))))
