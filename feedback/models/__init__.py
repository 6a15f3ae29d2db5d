from feedback.models.batches import Batch, BatchItem
from feedback.models.library import Document, Library, Rating, Tag

__all__ = [
    "Batch",
    "BatchItem",
    "Document",
    "Library",
    "Rating",
    "Tag",
]
