from collections.abc import Iterable

from feedback.models import Document
from feedback.queries.access import Access
from feedback.queries.ratings import own_stars


def listed(access: Access, document_ids: Iterable[int]) -> list[Document]:
    """The library's documents with these ids, in that order, ready for `_document.html`: each has its `own_stars`."""
    ids = [int(each) for each in document_ids]
    found = access.library.documents.defer("text", "headings").prefetch_related("tags").in_bulk(ids)
    stars = own_stars(access.learner, found)
    for document in found.values():
        document.own_stars = stars.get(document.pk)
    return [found[each] for each in ids if each in found]
