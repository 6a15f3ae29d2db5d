"""What libraries store about people."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.personal.people import Person
from eduadapt.jobs.services import request_job, train_again
from eduadapt.registry import Personal, declare_personal, erasure_listeners
from feedback.models import Document, Library, Rating
from feedback.queries.learnt import TRAIN_LEARNERS
from feedback.services.documents import remove_documents
from feedback.services.search_index import COMPACT_INDEX

declare_personal(
    "feedback",
    nobody="BackgroundCorpus BackgroundText CorpusFile ReadingList",
    Library=Personal(by="owner", title=_("shelf")),
    Document=Personal(by="library shared_by", secret="library"),
    Tag=Personal(by="document"),
    Rating=Personal(by="learner", along="document"),
    ListedText=Personal(along="document", title=_("places on reading lists")),
    Batch=Personal(by="user shared_by", along="library", secret="files", title=_("additions to libraries")),
    BatchItem=Personal(by="batch", title=_("files and links added")),
    Interests=Personal(by="user", along="library"),
    LinkList=Personal(by="user", along="library", title=_("lists of links")),
    Link=Personal(by="links", secret="placed_in readability mixture"),
    OntologyFile=Personal(by="library"),
    TopicSet=Personal(by="library", title=_("topics of their shelf")),
    LearnerNetwork=Personal(by="learner", along="topic_set", title=_("models of their ratings")),
    **dict.fromkeys(
        ["Accuracy", "ConceptLinks", "Difficulty", "Placement", "TopicWords"],
        Personal(by="topic_set", title=_("models of their shelf")),
    ),
)


def _leave_libraries(person: Person) -> None:
    """Deleting a learner asks for training by itself. This also stops what is running, and mends reading lists."""
    shared = Document.objects.filter(shared_by__in=person.learner_ids)
    rated = Rating.objects.filter(learner__in=person.learner_ids).values("document__library")
    for library in Library.objects.filter(Q(pk__in=shared.values("library")) | Q(pk__in=rated), owner=None):
        train_again(TRAIN_LEARNERS, library.pk)
        remove_documents(library, shared)
    if person.user:
        request_job(COMPACT_INDEX, "")


erasure_listeners.append(_leave_libraries)
