"""An author's changes. Each returns a new storyboard, and making the same change twice is making it once."""

from collections.abc import Callable
from dataclasses import replace

from curricula.graphs.boards import EPISODE, QUIZ, SUBJECT, Board, Edge, Graph, Node, empty_graph
from curricula.graphs.conditions import rename_in


def with_graph(board: Board, graph: Graph) -> Board:
    return Board(tuple((board.graph | {graph.id: graph}).values()))


def without_graph(board: Board, graph: Graph) -> Board:
    return Board(tuple(each for each in board.graphs if each.id != graph.id))


def with_node(board: Board, graph: Graph, node: Node, *, on_edge: str = "") -> Board:
    """Add or change a node. A new one can be put on an edge, which then leads through it."""
    edges = graph.edge
    if node.id not in graph.node and (edge := edges.get(on_edge)):
        onward = Edge(f"{node.id}-on", node.id, edge.target, edge.colours[-1:])
        edges = edges | {edge.id: replace(edge, target=node.id), onward.id: onward}
    nodes = graph.node | {node.id: node}
    board = with_graph(board, replace(graph, nodes=tuple(nodes.values()), edges=tuple(edges.values())))
    if node.kind == EPISODE and node.refers_to == node.id:
        board = with_graph(board, replace(board.graph.get(node.id) or empty_graph(node.id), title=node.title))
    return board


def without_node(board: Board, graph: Graph, node_id: str) -> Board:
    """If it had one plain way out, the ways in now lead where that did. An episode's graph is kept."""
    edges = [edge for edge in graph.edges if edge.source != node_id]
    match graph.leaving[node_id]:
        case [Edge(conditions=[], colours=[_]) as out]:
            edges = [
                replace(edge, target=out.target) if edge.target == node_id and edge.source != out.target else edge
                for edge in edges
            ]
    nodes = tuple(node for node in graph.nodes if node.id != node_id)
    return with_graph(board, replace(graph, nodes=nodes, edges=tuple(e for e in edges if e.target != node_id)))


def with_edge(board: Board, graph: Graph, edge: Edge) -> Board:
    return with_graph(board, replace(graph, edges=tuple((graph.edge | {edge.id: edge}).values())))


def without_edge(board: Board, graph: Graph, edge_id: str) -> Board:
    return with_graph(board, replace(graph, edges=tuple(edge for edge in graph.edges if edge.id != edge_id)))


def renamed(board: Board, new_name: Callable[[str], str]) -> Board:
    """Swap every name of a quiz, activity or subject: people read titles, but keys are stored, which outlast them."""

    def node(old: Node) -> Node:
        return replace(old, refers_to=new_name(old.refers_to)) if old.kind in (QUIZ, SUBJECT) else old

    def edge(old: Edge) -> Edge:
        return replace(old, condition=rename_in(old.condition, new_name), rule=rename_in(old.rule, new_name))

    return Board(
        tuple(
            replace(graph, nodes=tuple(map(node, graph.nodes)), edges=tuple(map(edge, graph.edges)))
            for graph in board.graphs
        )
    )
