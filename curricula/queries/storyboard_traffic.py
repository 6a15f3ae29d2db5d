"""Which ways students took through a storyboard, and how they did."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import fmean
from uuid import UUID

from django.utils.translation import gettext as _

from curricula.graphs.boards import QUIZ, SCENES, Edge, Graph
from curricula.graphs.walking import address
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboards import board_of_version, walks_of

PATHS_LISTED = 10


@dataclass(frozen=True)
class Flow:
    """Students who went one way: how many, how many have reached the end, and the mean of those with a figure."""

    students: int
    finished: int
    measured: int
    success: str


class Traffic:
    """A student counts once on each edge, however often they took it."""

    def __init__(self, owner: Owner, measure: str = "") -> None:
        self.owner, self.measures = owner, owner.successes()
        self.measure = measure if measure in self.measures else self._usual_measure()
        # Students are kept by their ids' numbers, which hash many times faster.
        figures = owner.success_of(self.measure) if self.measure else {}
        self.figures = {learner.int: figure for learner, figure in figures.items()}
        self.walks = walks_of(owner).filter(learner__in=owner.learners())
        self.finishers: set[int] = set()
        # The students of each version and list of steps.
        self._went: dict[tuple[UUID, tuple[str, ...]], set[int]] = defaultdict(set)
        self._finished_paths = set()
        places = {}
        for learner, version, steps, place, finished_at in self.walks.values_list(
            "learner", "version", "steps", "place", "finished_at"
        ):
            self._went[version, tuple(steps)].add(learner.int)
            places[learner.int] = place
            if finished_at:
                self.finishers.add(learner.int)
                self._finished_paths.add((version, tuple(steps)))
        self.standing = Counter(places.values())
        self.everyone = self._flow(set(places))

    def along(self, graph: Graph, edge: Edge) -> Flow:
        """Walks of earlier versions count if the edge then joined the same nodes."""
        return self._flow(self._by_edge[address(graph, edge), edge.source, edge.target])

    def common_paths(self) -> list[tuple[list[str], Flow]]:
        """The titles of the scenes on the commonest paths that reached the end."""
        paths: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for version, steps in self._finished_paths:
            paths[tuple(scene_titles(version, steps))] |= self._went[version, steps]
        commonest = sorted(paths, key=lambda path: (-len(paths[path]), path))[:PATHS_LISTED]
        return [(list(path), self._flow(paths[path])) for path in commonest]

    @cached_property
    def _by_edge(self) -> dict[tuple[str, str, str], set[int]]:
        by_step: dict[UUID, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for (version, steps), students in self._went.items():
            took = by_step[version]
            for step in steps:
                took[step] |= students
        found: dict[tuple[str, str, str], set[int]] = defaultdict(set)
        for version, took in by_step.items():
            for graph in board_of_version(version).graphs:
                for edge in graph.edges:
                    found[address(graph, edge), edge.source, edge.target] |= took[address(graph, edge)]
        return found

    def _flow(self, students: set[int]) -> Flow:
        figures = [self.figures[each] for each in students if each in self.figures]
        measure = self.measures[self.measure] if figures else None
        mean = f"{fmean(figures):.{measure.places}f}{measure.unit}" if measure else ""
        return Flow(len(students), len(students & self.finishers), len(figures), mean)

    def _usual_measure(self) -> str:
        quizzes = [node.refers_to for node in self.owner.board.nodes if node.kind == QUIZ]
        return next((key for key in [*reversed(quizzes), *self.measures] if key in self.measures), "")


def scene_titles(version_id: UUID, steps: Iterable[str]) -> list[str]:
    """A path flattened to its scenes. Steps name the edges of episodes too, so none needs to be walked again."""
    titles = _scene_after(version_id)
    return [titles[step] for step in steps if step in titles]


@lru_cache(64)
def _scene_after(version_id: UUID) -> dict[str, str]:
    return {
        address(graph, edge): graph.node[edge.target].title
        for graph in board_of_version(version_id).graphs
        for edge in graph.edges
        if graph.node[edge.target].kind in SCENES
    }


def path_rows(owner: Owner) -> Iterator[list[object]]:
    """One row for each scene of each walk."""
    yield [_("Student"), _("Walk"), _("Finished"), _("Step"), _("Scene")]
    walks = walks_of(owner).filter(learner__in=owner.learners()).order_by("learner__name", "learner", "started_at")
    begun: Counter[UUID] = Counter()
    for learner, name, version, steps, finished_at in walks.values_list(
        "learner", "learner__name", "version", "steps", "finished_at"
    ):
        begun[learner] += 1
        for number, title in enumerate(scene_titles(version, steps), start=1):
            yield [name, begun[learner], _("yes") if finished_at else _("no"), number, title]
