from feedback.models.batches import Batch, BatchItem
from feedback.models.concepts import ConceptLinks, OntologyFile
from feedback.models.learning import (
    Accuracy,
    BackgroundCorpus,
    BackgroundText,
    Difficulty,
    LearnerNetwork,
    Placement,
    TopicSet,
    TopicWords,
)
from feedback.models.library import Document, Library, Rating, Tag
from feedback.models.suggestions import Interests, Link, LinkList
from feedback.models.teaching import CorpusFile, ListedText, ReadingList

__all__ = [
    "Accuracy",
    "BackgroundCorpus",
    "BackgroundText",
    "Batch",
    "BatchItem",
    "ConceptLinks",
    "CorpusFile",
    "Difficulty",
    "Document",
    "Interests",
    "LearnerNetwork",
    "Library",
    "Link",
    "LinkList",
    "ListedText",
    "OntologyFile",
    "Placement",
    "Rating",
    "ReadingList",
    "Tag",
    "TopicSet",
    "TopicWords",
]
