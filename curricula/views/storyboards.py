"""The editor of storyboards. Every page of it shows the drawing."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from curricula.forms.storyboards import EdgeForm, NodeForm, PartForm, TitleForm
from curricula.graphs import editing
from curricula.graphs.boards import COLOURS, END, KINDS, QUIZ, START, Board, Edge, Graph, Node
from curricula.graphs.files import BoardError
from curricula.graphs.verification import verify
from curricula.queries import storyboard_wording as wording
from curricula.queries.course_storyboards import CourseOwner
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboard_pictures import graph_name, link, listed, picture
from curricula.queries.storyboards import graph_in, owner_for_author, owner_of
from curricula.services import storyboards
from curricula.views.walks import walk_page
from eduadapt.courses.queries.access import course_for_teacher


def new_storyboard(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    form = TitleForm(request.POST or None)
    if form.is_valid():
        return redirect(storyboards.create_storyboard(course, form.cleaned_data["title"]).storyboard)
    return render(request, "curricula/storyboards/new.html", {"course": course, "form": form})


def storyboard_page(request: HttpRequest, storyboard_id: UUID) -> HttpResponse:
    owner = owner_of(storyboard_id)
    return _graph_page(request, owner, "") if owner.is_author(request.user) else walk_page(request, owner)


def graph_page(request: HttpRequest, storyboard_id: UUID, graph_id: str) -> HttpResponse:
    return _graph_page(request, owner_for_author(request.user, storyboard_id), graph_id)


def _graph_page(request: HttpRequest, owner: Owner, graph_id: str) -> HttpResponse:
    board, graph = owner.board, graph_in(owner.board, graph_id)
    is_unused = any(each.code == "unused_graph" and each.graph == graph.id for each in owner.problems)
    if is_unused and "delete" in request.POST:
        storyboards.change(owner, lambda latest: editing.without_graph(latest, graph))
        return redirect(owner.storyboard)
    # A quiz that it names may have been made or deleted since the last edit.
    storyboards.note_obstacle(owner)
    barred = {kind for kind in (START, END) if graph.of_kind(kind)}
    if not isinstance(owner, CourseOwner):
        barred.add(QUIZ)
    context = {
        "problems": listed(owner, board, owner.problems),
        "kinds": [(kind, name) for kind, name in wording.KIND_NAMES.items() if kind not in barred],
        "graphs": [(each, graph_name(owner, board, each)) for each in board.graphs],
        "is_unused": is_unused,
    }
    return _render(request, "graph", owner, board, graph, context)


def node_page(request: HttpRequest, storyboard_id: UUID, graph_id: str, node_id: str = "") -> HttpResponse:
    owner = owner_for_author(request.user, storyboard_id)
    graph, kind = graph_in(owner.board, graph_id), request.GET.get("kind", "document")
    node = graph.node.get(node_id) if node_id else Node("", kind)
    if node is None and "delete" in request.POST:
        return redirect(link(owner, "graph", graph_id))
    if node is None or node.kind not in KINDS:
        raise Http404
    is_only_end = node.kind in (START, END) and graph.of_kind(node.kind) == [node]
    delete = None if is_only_end or node.generated else editing.without_node
    context = {"node": node, "kind": wording.KIND_NAMES[node.kind]}
    return _edit(request, "node", owner, NodeForm(request.POST or None, owner, graph, node), node_id, delete, context)


def edge_page(request: HttpRequest, storyboard_id: UUID, graph_id: str, edge_id: str = "") -> HttpResponse:
    owner = owner_for_author(request.user, storyboard_id)
    graph, source = graph_in(owner.board, graph_id), request.GET.get("from", "")
    arrivals = tuple(each.colours[-1] for each in graph.edges if each.target == source)
    edge = graph.edge.get(edge_id) if edge_id else Edge("", source, "", (arrivals or COLOURS)[:1])
    if edge is None and "delete" in request.POST:
        return redirect(link(owner, "graph", graph_id))
    if edge is None:
        raise Http404
    context = {
        "edge": edge,
        "name": wording.edge_name(graph, edge) if edge_id else "",
        "rule": wording.condition_words(Edge("", "", "", rule=edge.rule), owner.things),
    }
    delete = None if edge.generated else editing.without_edge
    return _edit(request, "edge", owner, EdgeForm(request.POST or None, owner, graph, edge), edge_id, delete, context)


def _edit(
    request: HttpRequest,
    template: str,
    owner: Owner,
    form: PartForm,
    part_id: str,
    delete: Callable[[Board, Graph, str], Board] | None,
    context: dict[str, Any],
) -> HttpResponse:
    """Save, delete, or for htmx draw what saving would give."""
    board, graph_id = owner.board, form.graph.id
    if "HX-Request" in request.headers:
        board = form.edit(board) if form.is_valid() else board
        return _render(request, "_drawing", owner, board, board.graph[graph_id], {})
    try:
        if "delete" in request.POST:
            if delete and part_id:
                storyboards.change(owner, lambda latest: delete(latest, graph_in(latest, graph_id), part_id))
            return redirect(link(owner, "graph", graph_id))
        if form.is_valid():
            storyboards.change(owner, form.edit)
            return redirect(link(owner, "graph", graph_id))
    except BoardError as error:
        form.add_error(None, wording.file_error_words(error))
    return _render(
        request, template, owner, board, form.graph, context | {"form": form, "may_delete": delete and part_id}
    )


def _render(
    request: HttpRequest, template: str, owner: Owner, board: Board, graph: Graph, context: dict[str, Any]
) -> HttpResponse:
    problems = owner.problems if board is owner.board else verify(board, owner.things)
    context |= picture(owner, board, graph, problems=problems)
    context |= {"owner": owner, "tab": "edit", "graph_name": graph_name(owner, board, graph)}
    return render(request, f"curricula/storyboards/{template}.html", context)


def _course_owner(request: HttpRequest, storyboard_id: UUID) -> CourseOwner:
    owner = owner_for_author(request.user, storyboard_id)
    if not isinstance(owner, CourseOwner):
        raise Http404
    return owner


def settings_page(request: HttpRequest, storyboard_id: UUID) -> HttpResponse:
    owner = _course_owner(request, storyboard_id)
    form = TitleForm(request.POST or None, instance=owner.activity)
    if form.is_valid():
        form.instance.save(update_fields=["title"])
        return redirect(owner.storyboard)
    return render(request, "curricula/storyboards/settings.html", {"owner": owner, "tab": "settings", "form": form})


@require_POST
def delete_storyboard(request: HttpRequest, storyboard_id: UUID) -> HttpResponse:
    owner = _course_owner(request, storyboard_id)
    try:
        storyboards.delete_storyboard(owner)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect(owner.storyboard)
    messages.success(request, _("The storyboard is deleted."))
    return redirect(owner.activity.course)
