"""Find what would stop a walk, whatever the student's results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from curricula.graphs.boards import END, EPISODE, QUIZ, SCENES, START, SUBJECT, Board, Edge, Graph
from curricula.graphs.conditions import MEASURES, OTHERWISE, VISITS, ConditionError, Thing, checks_in, parse

Key = TypeVar("Key", bound=Hashable)
Arrival = tuple[str, str | None]  # a node, and the colour in which it was reached

WARNINGS = frozenset({"unused_graph", "unused_edge", "may_stick", "quiz_not_ready"})


@dataclass(frozen=True)
class Problem:
    """`detail` is a colour, a name or a value, as `code` calls for. A warning does not keep students out."""

    code: str
    graph: str = ""
    node: str = ""
    edge: str = ""
    detail: str = ""

    @property
    def is_warning(self) -> bool:
        return self.code in WARNINGS


def verify(board: Board, things: Mapping[str, Thing]) -> list[Problem]:
    """Faults first, then warnings."""
    problems = list(_nesting(board))
    used = _graphs_within(board, [graph.id for graph in board.graphs[:1]])
    for graph in board.graphs:
        if graph.id in used:
            problems += [*_ways(graph), *_names(graph, things)]
        else:
            problems.append(Problem("unused_graph", graph.id))
    if not any(node.kind in SCENES for graph_id in used for node in board.graph[graph_id].nodes):
        problems.append(Problem("no_scenes"))
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.is_warning)


def condition_faults(text: str, things: Mapping[str, Thing]) -> Iterator[tuple[str, str]]:
    """The code and detail of each."""
    try:
        checks = [check for check in checks_in(parse(text)) if check.measure != OTHERWISE]
    except ConditionError:
        yield "bad_condition", text
        return
    for check in checks:
        thing = things.get(check.name)
        if check.measure != VISITS and thing is None:
            yield "unknown_name", check.name
        elif thing and check.measure not in MEASURES[thing.kind]:
            yield "wrong_measure", check.name
        elif check.sign and check.threshold(thing) is None:
            yield "bad_value", check.value


def _reached(firsts: Iterable[Key], onward: Callable[[Key], Iterable[Key]]) -> list[Key]:
    """Everything that these lead to, themselves included, nearest first."""
    found = list(firsts)
    seen = set(found)
    for key in found:
        for each in onward(key):
            if each not in seen:
                seen.add(each)
                found.append(each)
    return found


def _inner(board: Board, graph_id: str) -> list[str]:
    return [node.refers_to for node in board.graph[graph_id].of_kind(EPISODE) if node.refers_to in board.graph]


def _graphs_within(board: Board, firsts: list[str]) -> list[str]:
    return _reached(firsts, lambda graph_id: _inner(board, graph_id))


def _nesting(board: Board) -> Iterator[Problem]:
    within = {graph.id: set(_graphs_within(board, [graph.id])) for graph in board.graphs}
    for graph in board.graphs:
        for episode in graph.of_kind(EPISODE):
            if episode.refers_to not in board.graph:
                yield Problem("no_graph", graph.id, episode.id)
            elif graph.id in within[episode.refers_to]:
                yield Problem("contains_itself", graph.id, episode.id)


def _ways(graph: Graph) -> Iterator[Problem]:
    starts, ends = graph.of_kind(START), graph.of_kind(END)
    for kind, nodes in ((START, starts), (END, ends)):
        if not nodes:
            yield Problem(f"no_{kind}", graph.id)
        yield from (Problem(f"second_{kind}", graph.id, node.id) for node in nodes[1:])
    for edge in graph.edges:
        if graph.node[edge.target].kind == START or graph.node[edge.source].kind == END:
            yield Problem("beyond_ends", graph.id, edge=edge.id)
    if not (starts and ends):
        return
    arrivals: list[Arrival] = _reached([(starts[0].id, None)], lambda at: map(_arrival, graph.ways_out(*at)))
    sources: dict[Arrival, list[Arrival]] = defaultdict(list)
    for at in arrivals:
        for edge in graph.ways_out(*at):
            sources[_arrival(edge)].append(at)
    can_finish = set(_reached([at for at in arrivals if graph.node[at[0]].kind == END], sources.__getitem__))
    stopped = [at for at in arrivals if at not in can_finish and not graph.ways_out(*at)]
    # What only leads to a dead end is mended with it, so it is not named as well.
    explained = can_finish.union(_reached(stopped, sources.__getitem__))
    for at in arrivals:
        node_id, colour = at
        if at in stopped:
            yield Problem("wrong_colour" if graph.leaving[node_id] else "dead_end", graph.id, node_id, "", colour or "")
        elif at not in explained and colour:
            yield Problem("endless", graph.id, node_id, detail=colour)
        elif (ways := graph.ways_out(*at)) and all(map(_may_be_closed, ways)):
            yield Problem("may_stick", graph.id, node_id)
    visited = {node_id for node_id, _ in arrivals}
    yield from (Problem("unreachable", graph.id, node.id) for node in graph.nodes if node.id not in visited)
    taken = {edge.id for at in arrivals for edge in graph.ways_out(*at)}
    for edge in graph.edges:
        if edge.id not in taken and edge.source in visited:
            yield Problem("unused_edge", graph.id, edge=edge.id, detail=edge.colours[0])


def _arrival(edge: Edge) -> Arrival:
    return edge.target, edge.colours[-1]


def _may_be_closed(edge: Edge) -> bool:
    """By its author's condition: a rule is meant to hold students up."""
    return edge.condition.strip().casefold() not in ("", OTHERWISE)


def _names(graph: Graph, things: Mapping[str, Thing]) -> Iterator[Problem]:
    for node in graph.nodes:
        if node.kind == QUIZ or (node.kind == SUBJECT and node.refers_to):
            thing = things.get(node.refers_to)
            if thing is None or thing.kind != node.kind:
                yield Problem("unknown_name", graph.id, node.id, detail=node.refers_to)
            elif thing.obstacle:
                yield Problem("quiz_not_ready", graph.id, node.id)
    for edge in graph.edges:
        for text in edge.conditions:
            for code, detail in condition_faults(text, things):
                yield Problem(code, graph.id, edge=edge.id, detail=detail)
