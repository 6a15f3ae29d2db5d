"""What a storyboard is made of. Nothing here changes in place, and field names are those of the JSON file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

START, END, EPISODE = "start", "end", "episode"
SUBJECT, DOCUMENT, LINK, QUIZ, ACTIVITY = SCENES = ("subject", "document", "link", "quiz", "activity")
KINDS = (START, END, EPISODE, *SCENES)
COLOURS = ("grey", "blue", "red", "green", "orange", "purple")


@dataclass(frozen=True)
class Node:
    """`refers_to` is an episode's graph, a link's address, or a quiz or subject as `Thing`s are keyed.

    `actors` and `location` are the key attributes, and `attributes` the free ones. An id is unique in its graph, and
    is made of letters, digits, - and _.
    """

    id: str
    kind: str
    title: str = ""
    refers_to: str = ""
    text: str = ""
    actors: str = ""
    location: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    generated: bool = False


@dataclass(frozen=True)
class Edge:
    """It leaves `source` in the first of its one or two colours, and reaches `target` in the last.

    Both conditions must hold: `rule` comes with a generated edge, and `condition` is the author's.
    """

    id: str
    source: str
    target: str
    colours: tuple[str, ...] = COLOURS[:1]
    label: str = ""
    condition: str = ""
    rule: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    generated: bool = False

    @property
    def conditions(self) -> list[str]:
        return [each for each in (self.rule, self.condition) if each]


@dataclass(frozen=True)
class Graph:
    id: str
    title: str = ""
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()

    @cached_property
    def node(self) -> dict[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def edge(self) -> dict[str, Edge]:
        return {edge.id: edge for edge in self.edges}

    @cached_property
    def leaving(self) -> dict[str, list[Edge]]:
        found = defaultdict(list)
        for edge in self.edges:
            found[edge.source].append(edge)
        return found

    @cached_property
    def is_coloured(self) -> bool:
        return any(edge.colours != COLOURS[:1] for edge in self.edges)

    def of_kind(self, kind: str) -> list[Node]:
        return [node for node in self.nodes if node.kind == kind]

    def ways_out(self, node_id: str, colour: str | None) -> list[Edge]:
        """The colour rule: the way out starts in the colour that the way in ended in. A start has no way in."""
        return [edge for edge in self.leaving[node_id] if colour in (None, edge.colours[0])]


@dataclass(frozen=True)
class Board:
    """A whole storyboard. Walks begin in its first graph."""

    graphs: tuple[Graph, ...] = ()

    @cached_property
    def graph(self) -> dict[str, Graph]:
        return {graph.id: graph for graph in self.graphs}

    @property
    def nodes(self) -> Iterator[Node]:
        return (node for graph in self.graphs for node in graph.nodes)

    def to_json(self) -> dict[str, Any]:
        graphs = [
            {"id": each.id, "title": each.title, "nodes": _written(each.nodes), "edges": _written(each.edges)}
            for each in self.graphs
        ]
        return {"graphs": graphs}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Board":
        """For what `to_json` wrote. Users' files go through `files.read_board`."""
        return cls(
            tuple(
                Graph(
                    graph["id"],
                    graph["title"],
                    tuple(Node(**node) for node in graph["nodes"]),
                    tuple(Edge(**edge | {"colours": tuple(edge.get("colours", ()))}) for edge in graph["edges"]),
                )
                for graph in stored.get("graphs", ())
            )
        )


def empty_graph(graph_id: str, title: str = "") -> Graph:
    return Graph(graph_id, title, (Node(START, START), Node(END, END)), (Edge("first", START, END),))


def _written(parts: tuple[Node, ...] | tuple[Edge, ...]) -> list[dict[str, Any]]:
    return [{each.name: value for each in fields(part) if (value := getattr(part, each.name))} for part in parts]
