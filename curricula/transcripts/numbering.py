"""From registrars' terms to a student's own 1, 2, 3..., by their programme's calendar."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from curricula.transcripts.terms import Kind, Term

SEPTEMBER = 9
# "Year 2" is a year of study, and "24" is 2024.
LAST_YEAR_OF_STUDY = 12


@dataclass(frozen=True)
class Seasons:
    """A dated term has an index: its academic year times the number of seasons, plus its season."""

    months: tuple[int, ...]  # in which each season starts

    @classmethod
    def of(cls, months: Sequence[int | None]) -> "Seasons":
        """Seasons whose names tell no month are spread over a year from September."""
        spread = [(SEPTEMBER - 1 + 12 * season // len(months)) % 12 + 1 for season in range(len(months))]
        return cls(tuple(filter(None, months) if all(months) else spread))

    def __len__(self) -> int:
        return len(self.months)

    def index(self, term: Term) -> int | None:
        """None for a term that tells no date. One that the calendar lacks goes with the nearest that it has."""
        if term.kind == Kind.SEASON:
            return _nearest(self.months, term.year * 12 + term.place)
        if term.kind == Kind.NUMBERED and term.year > LAST_YEAR_OF_STUDY:
            return (term.year + 2000 * (term.year < 100)) * len(self) + self._season(term)
        return None

    def year_of(self, day: date) -> int:
        """The academic year of the term that starts nearest to a day."""
        return _nearest(self.months, day.year * 12 + day.month) // len(self)

    def lacks(self, term: Term) -> bool:
        if term.kind == Kind.SEASON:
            return term.place not in self.months
        return term.kind == Kind.NUMBERED and term.place > len(self)

    def numbers(self, terms: Sequence[Term], entry_year: int, first_season: int) -> list[int]:
        """For a student's different terms, in order. A term in which they took nothing keeps its number."""
        numbers = []
        for count, term in enumerate(terms, start=1):
            if (index := self.index(term)) is not None:
                numbers.append(index - entry_year * len(self) - first_season + 1)
            elif term.kind == Kind.NUMBERED:
                numbers.append(max(term.year - 1, 0) * len(self) + self._season(term) + 1)
            else:
                numbers.append(term.place if term.kind == Kind.OWN else count)
        return [max(number, 1) for number in numbers]

    def _season(self, term: Term) -> int:
        return min(max(term.place, 1), len(self)) - 1


@lru_cache(4096)
def _nearest(months: tuple[int, ...], moment: int) -> int:
    starts = {
        year * len(months) + season: (year + (month < months[0])) * 12 + month
        for year in range(moment // 12 - 2, moment // 12 + 2)
        for season, month in enumerate(months)
    }
    return min(starts, key=lambda index: abs(starts[index] - moment))
