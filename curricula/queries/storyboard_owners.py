"""All that the editor, the walk and the traffic report know of whatever a storyboard belongs to.

To give storyboards to something other than a course, such as a programme:

1. Make a `Storyboard` with no activity, point to it from your own model, and delete it with that.
2. Subclass `Owner`. Its `generated` graphs lie under the author's own, as `graphs.layers` describes.
3. Append a function to `owner_finders` when the app starts, and link to the storyboard's address. That one address
   shows authors the editor, and students their walk.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from curricula.graphs.boards import Board
from curricula.graphs.conditions import Fact, Knowledge, Thing
from curricula.graphs.editing import renamed
from curricula.graphs.layers import overlay
from curricula.graphs.verification import Problem, verify
from curricula.models import Storyboard
from eduadapt.accounts.models import Learner
from eduadapt.courses.queries.access import Visitor


@dataclass(frozen=True)
class Success:
    """A way to tell how well students did: "GPA" with two `places`, or a quiz's title with the `unit` %."""

    label: str
    unit: str = ""
    places: int = 0


class Owner(ABC):
    """Lives for one request. `home` is the title and address of the page above the storyboard."""

    def __init__(self, storyboard: Storyboard, title: str, home: tuple[str, str]) -> None:
        self.storyboard, self.title, self.home = storyboard, title, home

    @abstractmethod
    def is_author(self, user: Visitor) -> bool: ...

    @abstractmethod
    def walker(self, user: Visitor) -> UUID | None:
        """The id of the user's learner, if they may walk it."""

    @abstractmethod
    def learners(self) -> QuerySet[Learner]:
        """Those whose walks its authors may see."""

    @abstractmethod
    def read_things(self) -> Mapping[str, Thing]:
        """What scenes and conditions can name, by a key that lasts, such as a subject's code. Titles must differ.

        A subject's `levels` are the points of each grade. Then `passed("MATH101")`, `grade("MATH101") >= "C"` and
        `grade("MATH101") >= 2.5` all work. Authors may write the key or the title.
        """

    @abstractmethod
    def facts(self, learner_id: UUID) -> Mapping[str, Fact]:
        """By the keys of things. For a subject, `done` is passed or waived, and `level` the points that count."""

    @abstractmethod
    def successes(self) -> Mapping[str, Success]:
        """What the traffic report measures success by. It prefers the storyboard's last quiz, then the first here."""

    @abstractmethod
    def success_of(self, key: str) -> Mapping[UUID, float]:
        """Each learner's figure by one of `successes`. Those with none are left out."""

    def read_generated(self) -> Board:
        """Graphs made from the owner's rules, the outermost first. Put a generated condition in an edge's `rule`."""
        return Board()

    @cached_property
    def things(self) -> Mapping[str, Thing]:
        return self.read_things()

    @cached_property
    def generated(self) -> Board:
        return self.read_generated()

    @cached_property
    def board(self) -> Board:
        """The storyboard as it stands. A title that named nothing when it was typed may name something by now."""
        return overlay(self.generated, renamed(Board.from_json(self.storyboard.content), self.key_of))

    @cached_property
    def problems(self) -> list[Problem]:
        return verify(self.board, self.things)

    @property
    def is_sound(self) -> bool:
        return all(problem.is_warning for problem in self.problems)

    def reload(self, storyboard: Storyboard) -> None:
        self.storyboard = storyboard
        for remembered in ("board", "problems"):
            self.__dict__.pop(remembered, None)

    def knowledge(self, learner_id: UUID) -> Knowledge:
        return Knowledge(self.things, self.facts(learner_id))

    def key_of(self, name: str) -> str:
        return self._keys.get(plain(name), name)

    def title_of(self, key: str) -> str:
        return self.things[key].title if key in self.things else key

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {plain(thing.title): key for key, thing in self.things.items()} | {plain(k): k for k in self.things}


def plain(name: str) -> str:
    return " ".join(name.casefold().split())


# Each returns the owner of a storyboard, or None if the storyboard is not of its kind.
owner_finders: list[Callable[[Storyboard], Owner | None]] = []
