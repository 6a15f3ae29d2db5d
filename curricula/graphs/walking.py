"""A walk through a verified storyboard. Its steps, the edges taken, are all that needs to be stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from curricula.graphs.boards import END, EPISODE, QUIZ, SCENES, START, SUBJECT, Board, Edge, Graph, Node
from curricula.graphs.conditions import OTHERWISE, Check, Condition, Fact, Knowledge, holds, parse
from eduadapt import limits


@dataclass(frozen=True)
class Place:
    graph: Graph
    node: Node
    colour: str | None = None  # in which the node was reached


def address(graph: Graph, part: Node | Edge) -> str:
    """Tells a node or an edge from those of other graphs."""
    return f"{graph.id}/{part.id}"


class Walker:
    """Stands at a scene, at a start, after an episode, or at the very end.

    An episode's graph is walked with colours of its own. The episode is then left in the colour that reached it.
    """

    def __init__(self, board: Board, steps: Iterable[str] = ()) -> None:
        self.board = board
        self.steps: list[str] = []
        self.scenes: list[Node] = []  # the path, flattened
        self.places: list[Place] = []  # the episodes that it is inside, and last where it stands
        self._visits: Counter[str] = Counter()
        self._enter(board.graphs[0])
        for step in steps:
            self.take(self.here.graph.edge[step.partition("/")[2]])

    @property
    def here(self) -> Place:
        return self.places[-1]

    @property
    def is_finished(self) -> bool:
        return self.here.node.kind == END

    @property
    def is_too_long(self) -> bool:
        return len(self.steps) >= limits.MAX_WALK_STEPS

    @property
    def ways(self) -> list[Edge]:
        """Those of the right colour, whatever their conditions."""
        if self.is_too_long:
            return []
        return self.here.graph.ways_out(self.here.node.id, self.here.colour)

    def owes_quiz(self, known: Knowledge) -> bool:
        """A quiz that has since been deleted holds no one up."""
        node = self.here.node
        fact = known.facts.get(node.refers_to, Fact())
        return node.kind == QUIZ and node.refers_to in known.things and not (fact.done or fact.is_excused)

    def answers(self, known: Knowledge) -> dict[str, bool | None]:
        """Whether each way is open, by its id. None means that it depends on marks still to come."""
        visits = self._visits[address(self.here.graph, self.here.node)]
        conditions = {edge.id: self._conditions(edge, known) for edge in self.ways}
        fallback = Check(OTHERWISE)
        answers = {
            way: _all([holds(each, known, visits) for each in parts if each != fallback])
            for way, parts in conditions.items()
        }
        rivals = [answers[way] for way, parts in conditions.items() if parts and fallback not in parts]
        no_rival = _all([None if each is None else not each for each in rivals])
        return {way: _all([each, no_rival]) if fallback in conditions[way] else each for way, each in answers.items()}

    def _conditions(self, edge: Edge, known: Knowledge) -> list[Condition]:
        target = self.here.graph.node[edge.target]
        is_excused = target.kind == SUBJECT and known.facts.get(target.refers_to, Fact()).is_excused
        return [parse(text) for text in (replace(edge, rule="") if is_excused else edge).conditions]

    def open_ways(self, known: Knowledge) -> list[Edge]:
        answers = {} if self.owes_quiz(known) else self.answers(known)
        return [edge for edge in self.ways if answers.get(edge.id)]

    def take(self, edge: Edge) -> None:
        if edge not in self.ways:
            raise ValueError(f"The edge {edge.id} does not leave this node in this colour.")
        graph = self.here.graph
        node = graph.node[edge.target]
        self.steps.append(address(graph, edge))
        self.places[-1] = Place(graph, node, edge.colours[-1])
        self._visits[address(graph, node)] += 1
        if node.kind in SCENES:
            self.scenes.append(node)
        elif node.kind == EPISODE:
            self._enter(self.board.graph[node.refers_to])
        elif node.kind == END and self.places[1:]:
            self.places.pop()

    def move_on(self, known: Knowledge) -> None:
        """Pass starts and finished episodes, for as long as there is nothing to choose or to wait for."""
        while self.here.node.kind not in SCENES and len(ways := self.open_ways(known)) == 1:
            if None in self.answers(known).values():
                break
            self.take(ways[0])

    def _enter(self, graph: Graph) -> None:
        self.places.append(Place(graph, graph.of_kind(START)[0]))
        self._visits[address(graph, self.here.node)] += 1


def _all(answers: list[bool | None]) -> bool | None:
    return False if False in answers else None if None in answers else True
