"""Lay an author's own work over a generated storyboard, so that the generated part goes on following its rules.

Only the author's layer is stored. The generated one is made afresh whenever it is needed, and parts are matched by
id, so a generator must give the same subject, term or prerequisite the same id every time.

An author can add nodes, edges and graphs, and refine a generated part in the fields below. They cannot delete one, or
change what it is, what it joins or its `rule`. When a generated part goes, so do its refinements and its edges.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from curricula.graphs.boards import Board, Edge, Graph, Node

Part = TypeVar("Part", Node, Edge)
REFINABLE: dict[type, dict[str, Any]] = {
    Node: {"text": "", "actors": "", "location": "", "attributes": {}},
    Edge: {"colours": (), "label": "", "condition": "", "attributes": {}},
}


def overlay(generated: Board, own: Board) -> Board:
    """What authors see and students walk. The generator need not mark its parts as `generated`."""
    graphs = []
    for graph_id, graph in (own.graph | generated.graph).items():
        under, over = (each.graph.get(graph_id, Graph(graph_id)) for each in (generated, own))
        nodes = _laid(under.node, over.node)
        present = {node.id for node in nodes}
        edges = [edge for edge in _laid(under.edge, over.edge) if {edge.source, edge.target} <= present]
        if nodes or not over.nodes:
            graphs.append(replace(graph, nodes=tuple(nodes), edges=tuple(edges)))
    first = generated.graphs[0].id if generated.graphs else None
    return Board(tuple(sorted(graphs, key=lambda graph: graph.id != first)))


def own_layer(generated: Board, whole: Board) -> Board:
    """The reverse of `overlay`: what to store of an edited or imported storyboard."""
    graphs = []
    for graph in whole.graphs:
        under = generated.graph.get(graph.id, Graph(graph.id))
        nodes, edges = _lifted(under.node, graph.nodes), _lifted(under.edge, graph.edges)
        if nodes or edges or graph.id not in generated.graph:
            graphs.append(replace(graph, nodes=tuple(nodes), edges=tuple(edges)))
    return Board(tuple(graphs))


def _laid(under: Mapping[str, Part], over: Mapping[str, Part]) -> list[Part]:
    parts = []
    for part in under.values():
        changes = {name: getattr(over.get(part.id), name, None) for name in REFINABLE[type(part)]}
        kept: dict[str, Any] = {name: value for name, value in changes.items() if value}
        parts.append(replace(part, generated=True, **kept))
    return parts + [part for part in over.values() if part.id not in under and not part.generated]


def _lifted(under: Mapping[str, Part], whole: Iterable[Part]) -> list[Part]:
    parts = []
    for part in whole:
        if part.id not in under:
            parts.append(replace(part, generated=False))
            continue
        blanks = REFINABLE[type(part)]
        same = {name: blank for name, blank in blanks.items() if getattr(part, name) == getattr(under[part.id], name)}
        if same != blanks:
            parts.append(replace(part, generated=True, **same))
    return parts
