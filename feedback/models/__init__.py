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

__all__ = [
    "Accuracy",
    "BackgroundCorpus",
    "BackgroundText",
    "Batch",
    "BatchItem",
    "ConceptLinks",
    "Difficulty",
    "Document",
    "Interests",
    "LearnerNetwork",
    "Library",
    "Link",
    "LinkList",
    "OntologyFile",
    "Placement",
    "Rating",
    "Tag",
    "TopicSet",
    "TopicWords",
]
