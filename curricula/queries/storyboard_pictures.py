"""One graph of a storyboard, as a drawing and as an outline that says the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from curricula.graphs.boards import COLOURS, END, EPISODE, START, Board, Edge, Graph, Node
from curricula.graphs.verification import Problem
from curricula.graphs.walking import address
from curricula.queries import storyboard_wording as wording
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboard_traffic import Flow, Traffic
from eduadapt.addresses import addresses_of
from eduadapt.drawing import GraphEdge, GraphNode, graph_drawing, stroke_sample
from eduadapt.drawing.graph_layout import rank_nodes

SHAPES: dict[str, Literal["box", "round", "double"]] = {START: "round", END: "round", EPISODE: "double"}
FAULT_TONE = 0


@dataclass(frozen=True)
class Way:
    edge: Edge
    page: str
    to: str
    colours: str
    condition: str
    flow: Flow | None


@dataclass(frozen=True)
class Entry:
    """A node in the outline. `opens` is the address of an episode's graph, and `standing` counts students there."""

    node: Node
    page: str
    name: str
    kind: str
    opens: str
    ways: list[Way]
    standing: int


def link(owner: Owner, route: str, *ids: str) -> str:
    return reverse(f"curricula:storyboard_{route}", args=[owner.storyboard.pk, *ids])


def picture(
    owner: Owner,
    board: Board,
    graph: Graph,
    *,
    problems: list[Problem],
    traffic: Traffic | None = None,
    links: bool = True,
) -> dict[str, Any]:
    """The context of `_drawing.html` and `_outline.html`."""
    outline = list(_entries(owner, board, graph, traffic))
    faulty = {each.node for each in problems if each.graph == graph.id and not each.is_warning}
    nodes = []
    for entry in outline:
        node = entry.node
        notes = [entry.kind, _("has a fault") if node.id in faulty else ""]
        if entry.standing and node.kind != END:
            notes.append(_("%(number)d here now") % {"number": entry.standing})
        to = entry.opens or ("" if traffic else entry.page)
        tone, shape = FAULT_TONE if node.id in faulty else None, SHAPES.get(node.kind, "box")
        nodes.append(GraphNode(node.id, entry.name, " · ".join(filter(None, notes)), to if links else "", tone, shape))
    edges = [_drawn(way, traffic) for entry in outline for way in entry.ways]
    used = {colour for edge in graph.edges for colour in edge.colours} if graph.is_coloured else set()
    return {
        "graph": graph,
        "outline": outline,
        "drawing": graph_drawing(nodes, edges, title=graph_name(owner, board, graph)),
        "legend": [(stroke_sample(n), wording.COLOUR_NAMES[each]) for n, each in enumerate(COLOURS) if each in used],
    }


def in_order(graph: Graph) -> list[Node]:
    """From the start to the end, layer by layer as they are drawn."""
    nodes = sorted(graph.nodes, key=lambda node: node.kind != START)
    place = {node.id: number for number, node in enumerate(nodes)}
    ranks = rank_nodes([(place[edge.source], place[edge.target]) for edge in graph.edges], [0] * len(nodes))
    return sorted(nodes, key=lambda node: (node.kind == END, ranks[place[node.id]]))


def graph_name(owner: Owner, board: Board, graph: Graph) -> str:
    return owner.title if graph.id == board.graphs[0].id else graph.title or graph.id


def listed(owner: Owner, board: Board, problems: list[Problem]) -> list[tuple[Problem, str, str]]:
    """Each problem with its words, and the page on which to mend it."""

    def page(problem: Problem) -> str:
        if problem.node or problem.edge:
            return link(owner, "node" if problem.node else "edge", problem.graph, problem.node or problem.edge)
        return link(owner, "graph", problem.graph) if problem.graph else ""

    return [(each, wording.problem_words(each, board, owner.things, owner.title), page(each)) for each in problems]


def _entries(owner: Owner, board: Board, graph: Graph, traffic: Traffic | None) -> Iterator[Entry]:
    node_page = addresses_of("curricula:storyboard_node", owner.storyboard.pk, graph.id)
    edge_page = addresses_of("curricula:storyboard_edge", owner.storyboard.pk, graph.id)
    for node in in_order(graph):
        ways = [
            Way(
                edge,
                edge_page(edge.id),
                wording.node_name(graph.node[edge.target]),
                wording.colour_words(graph, edge),
                wording.condition_words(edge, owner.things),
                traffic.along(graph, edge) if traffic else None,
            )
            for edge in graph.leaving[node.id]
        ]
        opens = ""
        if node.kind == EPISODE and node.refers_to in board.graph:
            opens = link(owner, "graph", node.refers_to)
            if traffic:
                opens = f"{link(owner, 'traffic')}?{urlencode({'graph': node.refers_to, 'by': traffic.measure})}"
        standing = traffic.standing[address(graph, node)] if traffic else 0
        yield Entry(node, node_page(node.id), wording.node_name(node), wording.kind_name(node), opens, ways, standing)


def _drawn(way: Way, traffic: Traffic | None) -> GraphEdge:
    edge, weight = way.edge, 0.0
    if traffic and way.flow:
        count = way.flow.students
        lines = [edge.label, ngettext("%(number)d student", "%(number)d students", count) % {"number": count}]
        lines.append(way.flow.success and _("mean %(figure)s") % {"figure": way.flow.success})
        weight = count / max(traffic.everyone.students, 1)
    else:
        lines = [edge.label, way.condition and _("if %(condition)s") % {"condition": way.condition}]
    label = "\n".join(filter(None, [*lines, way.colours if edge.colours != COLOURS[:1] else ""]))
    first, last = COLOURS.index(edge.colours[0]), COLOURS.index(edge.colours[-1])
    return GraphEdge(edge.source, edge.target, label, first, last, weight)
