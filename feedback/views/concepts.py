"""The learner's concept map, and the page of one concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from eduadapt.drawing import GraphEdge, GraphNode, graph_drawing
from eduadapt.jobs.queries import latest_job
from feedback.ontologies import fragments
from feedback.ontologies.ontology import NARROWER, RELATED, SUBCLASS, Relation
from feedback.queries.access import library_for
from feedback.queries.concepts import FOUND, TONES, ConceptMap, concept_map
from feedback.queries.documents import listed
from feedback.queries.learnt import training_job
from feedback.queries.ontologies import LINK_CONCEPTS, files_of
from feedback.services.ontologies import relink
from feedback.views.pages import library_page

TOPICS_PER_PAGE, DOCUMENTS_PER_PAGE, MOST_MARKED, MOST_FOUND, MOST_OUTLINED = 4, 10, 8, 30, 300
# Each reads from source to target.
RELATIONS = {
    NARROWER: _("includes"),
    SUBCLASS: _("includes"),
    RELATED: _("related to"),
    fragments.BROADER: _("belongs to"),
    fragments.SUPERCLASS: _("is a"),
    fragments.COMPANION: _("often with"),
    fragments.KEY_TERM: _("key term"),
}


@dataclass(frozen=True)
class Picture:
    title: str
    drawing: SafeString
    outline: list[dict[str, object]]


@require_safe
def overview(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    found, job = concept_map(access), latest_job(LINK_CONCEPTS, str(library_id))
    context: dict[str, object] = {"has_ontology": files_of(access.library).filter(is_published=True).exists()}
    if found:
        # Linking reads the whole library, so a few new documents wait until somebody looks.
        if found.lacks_documents and not (job and (job.is_pending or job.has_failed)):
            relink(access.library)
        page = Paginator(found.topics(), TOPICS_PER_PAGE).get_page(request.GET.get("page"))
        typed = request.GET.get("q", "").strip()
        context |= {
            "page": page,
            "pictures": [
                _picture(found, library_id, found.fit.learnt.labels[topic], fragments.of_topic(found.links, topic))
                for topic in page
            ],
            "has_rated": len(found.fit.ratings) > 0,
            "groups": [(name, TONES[mark], found.marked(mark)[:MOST_MARKED]) for mark, name in FOUND.items()],
            "typed": typed,
            "matches": [found.standing(each.key) for each in found.find(typed)[:MOST_FOUND]] if typed else [],
        }
    elif (training := training_job(access.library)) and (training.is_pending or training.has_failed):
        job = training
    return library_page(request, access, "feedback/concepts/map.html", "map", job=job, **context)


@require_safe
def concept(request: HttpRequest, library_id: UUID, key: str) -> HttpResponse:
    access = library_for(request.user, library_id)
    found = concept_map(access)
    if not found or key not in found.links.ontology.places:
        messages.info(request, _("That concept is not on the map at present."))
        return redirect("feedback:map", library_id)
    standing, relations = found.standing(key), fragments.around(found.links, key)
    page = Paginator(found.reading(key), DOCUMENTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "standing": standing,
        "picture": relations and _picture(found, library_id, standing.concept.label, relations, centre=key),
        "undrawn": max(len(relations[:MOST_OUTLINED]) - fragments.DRAWN, 0),
        "page": page,
        "reading": [(document, found.fit.label(document.pk)) for document in listed(access, page)],
    }
    return library_page(request, access, "feedback/concepts/concept.html", "map", **context)


def _picture(
    found: ConceptMap, library_id: UUID, title: str, relations: Sequence[Relation], centre: str = ""
) -> Picture:
    def node(key: str) -> GraphNode:
        if key == fragments.TOPIC:
            return GraphNode(key, str(_("This topic")), shape="round")
        standing = found.standing(key)
        link = "" if key == centre else reverse("feedback:concept", args=[library_id, key])
        return GraphNode(key, standing.concept.label, standing.words, link, standing.tone, "box" if link else "double")

    edges = [
        GraphEdge(each.source, each.target, str(RELATIONS.get(each.name, each.name)))
        for each in relations[:MOST_OUTLINED]
    ]
    nodes = {key: node(key) for each in edges for key in (each.source, each.target)}
    drawn = edges[: fragments.DRAWN] if centre else edges
    ends = dict.fromkeys(key for each in drawn for key in (each.source, each.target))
    groups: dict[tuple[str, str], list[GraphNode]] = {}
    for edge in edges:
        groups.setdefault((edge.source, edge.label), []).append(nodes[edge.target])
    return Picture(
        title,
        graph_drawing([nodes[key] for key in ends], drawn, title=title, sideways=True, compact=True),
        [{"source": nodes[source], "name": name, "targets": targets} for (source, name), targets in groups.items()],
    )
