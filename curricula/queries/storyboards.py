"""Fetch storyboards and walks for a user. Whatever a user may not see does not exist for them."""

from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from curricula.graphs.boards import QUIZ, Board, Graph
from curricula.graphs.walking import Walker
from curricula.models import Storyboard, StoryboardVersion, Walk
from curricula.queries.storyboard_owners import Owner, owner_finders
from eduadapt.courses.models import Activity
from eduadapt.courses.queries.access import Visitor


def owner_of(storyboard_id: UUID) -> Owner:
    storyboard = get_object_or_404(Storyboard.objects.select_related("activity__course"), pk=storyboard_id)
    for find in owner_finders:
        if owner := find(storyboard):
            return owner
    raise Http404


def owner_for_author(user: Visitor, storyboard_id: UUID) -> Owner:
    owner = owner_of(storyboard_id)
    if not owner.is_author(user):
        raise Http404
    return owner


def learner_in(owner: Owner, user: Visitor) -> UUID:
    if learner_id := owner.walker(user):
        return learner_id
    raise Http404


def graph_in(board: Board, graph_id: str = "") -> Graph:
    """With no id, the outermost."""
    if graph := board.graph.get(graph_id) if graph_id else next(iter(board.graphs), None):
        return graph
    raise Http404


def walks_of(owner: Owner) -> QuerySet[Walk]:
    return Walk.objects.filter(version__storyboard=owner.storyboard).order_by("started_at")


def open_walk(owner: Owner, learner_id: UUID) -> Walk | None:
    return walks_of(owner).filter(learner=learner_id).last()


def walker_for(walk: Walk) -> Walker:
    return Walker(board_of_version(walk.version_id), walk.steps)


@lru_cache(64)
def board_of_version(version_id: UUID) -> Board:
    return Board.from_json(StoryboardVersion.objects.get(pk=version_id).content)


def storyboards_with_scene(activity_id: UUID, learner_id: UUID) -> list[Activity]:
    """The storyboards in which this student stands at this quiz."""
    walks = Walk.objects.filter(learner=learner_id, version__storyboard__activity__course__activities=activity_id)
    rows = walks.order_by("started_at").values_list("version__storyboard", "version", "place")
    latest = {storyboard_id: (version_id, place) for storyboard_id, version_id, place in rows}
    if not latest:
        return []
    key = str(Activity.objects.get(pk=activity_id).lineage)

    def is_at_quiz(version_id: UUID, place: str) -> bool:
        graph_id, node_id = place.split("/")
        node = board_of_version(version_id).graph[graph_id].node[node_id]
        return node.kind == QUIZ and node.refers_to == key

    waiting = [storyboard_id for storyboard_id, where in latest.items() if is_at_quiz(*where)]
    return list(Activity.objects.filter(pk__in=waiting, assignments__isnull=False).distinct())
