"""Add, change, share and remove documents."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from eduadapt.accounts.models import Learner
from feedback.models import Document, Library, Tag
from feedback.queries.ratings import current_ratings
from feedback.services import learning, reading_lists
from feedback.services.ratings import rate
from feedback.texts.addresses import address_key
from feedback.texts.plain import Text, clean_tags, fingerprint, opening

EXCERPT_LENGTH = 180


@transaction.atomic
def add_texts(
    library: Library, texts: Sequence[Text], *, shared_by: Learner | None = None
) -> list[tuple[Document, bool]]:
    """For each text, its document and whether that is new. The same words make a duplicate.

    What a teacher adds is the course's from then on, even if a student shared it first.
    """
    drafts = [_draft(library, text, shared_by) for text in texts]
    # Two batches may bring the same text at once.
    Library.objects.select_for_update(no_key=True).get(pk=library.pk)
    there = library.documents.defer("text")
    known = {each.fingerprint: each for each in there.filter(fingerprint__in=[each.fingerprint for each in drafts])}
    if shared_by is None:
        there.filter(fingerprint__in=list(known)).exclude(shared_by=None).update(shared_by=None)
    outcomes = [(known.setdefault(draft.fingerprint, draft), known[draft.fingerprint] is draft) for draft in drafts]
    if Document.objects.bulk_create(document for document, is_new in outcomes if is_new):
        Tag.objects.bulk_create(
            Tag(document=document, name=name)
            for (document, is_new), text in zip(outcomes, texts, strict=True)
            if is_new
            for name in clean_tags(text.tags)
        )
        learning.documents_added(library)
    return outcomes


def _draft(library: Library, text: Text, shared_by: Learner | None) -> Document:
    return Document(
        library=library,
        shared_by=shared_by,
        title=text.title,
        address=text.address,
        address_key=address_key(text.address),
        fingerprint=fingerprint(text.body),
        words=len(text.body.split()),
        excerpt=opening(text.body, EXCERPT_LENGTH),
        headings=text.headings,
        text=text.body,
    )


def copy_document(document: Document, library: Library, *, shared_by: Learner | None = None) -> tuple[Document, bool]:
    """Its ratings stay behind, so that sharing a document tells nobody how hard its owner found it."""
    tags = [tag.name for tag in document.tags.all()]
    text = Text(document.title, document.text, document.headings, tags, document.address)
    return add_texts(library, [text], shared_by=shared_by)[0]


@transaction.atomic
def edit_document(document: Document, *, title: str, tags: Iterable[str]) -> None:
    document.title = title
    document.save(update_fields=["title"])
    document.tags.all().delete()
    Tag.objects.bulk_create(Tag(document=document, name=name) for name in clean_tags(tags))


@transaction.atomic
def remove_documents(library: Library, documents: QuerySet[Document]) -> None:
    if documents.filter(library=library).only("pk").delete()[0]:
        learning.documents_removed(library)
        reading_lists.follow_removal(library)


@transaction.atomic
def take_back(document: Document, shelf: Library) -> Document:
    """Remove a shared document from its course, and keep it on the shelf with its owner's latest rating."""
    kept, _ = copy_document(document, shelf)
    if own := current_ratings().filter(learner=shelf.owner, document__in=[document, kept]).order_by("pk").last():
        rate(own.learner, kept, own.stars, at=own.at)
    remove_documents(document.library, Document.objects.filter(pk=document.pk))
    return kept
