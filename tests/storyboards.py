"""Small storyboards, written in a line."""

from django.urls import reverse

from curricula.graphs.boards import Board, Edge, Graph, Node
from curricula.services.storyboards import change, create_storyboard
from eduadapt.courses.models import Assignment


def graph(ways, *nodes, id="main", **conditions):
    """`ways` such as "start-a a-end:grey:red". An edge's id is its two ends, and nodes not given are documents."""
    edges = []
    for way in ways.split():
        ends, *colours = way.split(":")
        source, target = ends.split("-")
        name = f"{source}_{target}"
        edges.append(Edge(name, source, target, tuple(colours or ["grey"]), condition=conditions.get(name, "")))
    names = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    usual = {
        name: Node(name, name) if name in ("start", "end") else Node(name, "document", name.title()) for name in names
    }
    return Graph(id, "", tuple((usual | {node.id: node for node in nodes}).values()), tuple(edges))


def make_storyboard(course, *graphs, assigned=True):
    owner = create_storyboard(course, "Fractions")
    change(owner, lambda _: Board(graphs or (graph("start-read read-end"),)))
    if assigned:
        Assignment.objects.create(activity=owner.activity)
    return owner


def url(name, owner, *ids):
    return reverse(f"curricula:storyboard_{name}", args=[owner.storyboard.pk, *ids])
