"""The documents that belong to a course's own topics: those with a tag of the topic's name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from uuid import UUID

from eduadapt.accounts.models import Learner
from eduadapt.registry import Reading
from feedback.models import Library, Tag
from feedback.queries.fit import Fit, Mark, fit_for
from feedback.queries.search import search

LINKS_PER_TOPIC, MATCHES = 2, 20


def tagged(library: Library, names: Sequence[str]) -> dict[str, list[int]]:
    """For each name, the ids of its documents. Letter case is ignored, which SQLite can do only for ASCII."""
    tags, wanted = Tag.objects.filter(document__library=library), {name.casefold() for name in names}
    spellings = [each for each in tags.values_list("name", flat=True).distinct() if each.casefold() in wanted]
    found = defaultdict(list)
    for name, document in tags.filter(name__in=spellings).order_by("document").values_list("name", "document"):
        found[name.casefold()].append(document)
    return {name: found[name.casefold()] for name in names}


def reading_for_topics(course_id: UUID, learner_id: UUID, names: list[str]) -> dict[str, list[Reading]]:
    """The documents that fit the learner best. A topic that tags none is searched for by its name."""
    library = Library.objects.filter(course=course_id).first()
    if library is None:
        return {}
    fit = fit_for(library, Learner.objects.get(pk=learner_id))
    best = {
        name: _helpful(fit, ids or search(library, name, limit=MATCHES)) for name, ids in tagged(library, names).items()
    }
    documents = library.documents.only("title", "library").in_bulk([each for ids in best.values() for each in ids])
    # Someone who has just got a topic wrong is not told that its text is too easy.
    labels = {pk: "" if fit.mark(pk) == Mark.TOO_EASY else fit.label(pk) for pk in documents}
    links = {pk: Reading(each.title, each.get_absolute_url(), labels[pk]) for pk, each in documents.items()}
    return {name: [links[each] for each in ids if each in links] for name, ids in best.items()}


def _helpful(fit: Fit, ids: Sequence[int]) -> list[int]:
    """What is too hard is offered only when there is nothing else."""
    ordered = fit.best_first(ids)
    within_reach = (each for each in ordered if fit.mark(each) != Mark.TOO_HARD)
    return list(islice(within_reach, LINKS_PER_TOPIC)) or ordered[:LINKS_PER_TOPIC]
