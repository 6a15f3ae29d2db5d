"""RATINGS and PAIRS, as `predict_ratings` takes them."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from eduadapt.courses.queries.upload_students import student_key
from eduadapt.management.file_commands import table_from
from eduadapt.tables import PROBLEMS_LISTED, Table, TableError, listed, quoted
from eduadapt.tables.errors import refusal
from feedback.difficulty import Ratings
from feedback.difficulty.records import EASIEST, HARDEST

HEADINGS = {
    "learner": ("learner", "learner id", "student", "student id", "reader"),
    "document": ("document", "document id", "text", "text id"),
    "rating": ("rating", "stars"),
}


class Line(NamedTuple):
    name: str  # as the file has it
    learner: int
    document: int
    stars: int | None


class RatingFiles:
    """Numbers the learners alike in both files, and finds each document's row."""

    def __init__(self, ids: list[str], notes: list[str]) -> None:
        self.notes = notes
        self.learners: dict[str, int] = {}
        self.key = cache(student_key)
        spellings = Counter(each.casefold() for each in ids)
        self.rows = {each.casefold(): row for row, each in enumerate(ids) if spellings[each.casefold()] == 1}
        self.rows |= {each: row for row, each in enumerate(ids)}

    def read_ratings(self, path: str) -> Ratings:
        """As on the site, a learner's latest rating of a document counts, and an empty one withdraws it."""
        lines = self._read(path, ["learner", "document", "rating"])
        latest = {(line.learner, line.document): (line.stars, time) for time, line in enumerate(lines)}
        standing = [(*pair, stars, time) for pair, (stars, time) in latest.items() if stars]
        if left_out := len(lines) - len(standing):
            self.notes.append(_("Ratings that are empty or replaced by a later row: %(count)d.") % {"count": left_out})
        return Ratings.of(standing)

    def read_pairs(self, path: str) -> list[Line]:
        raters = len(self.learners)
        lines = self._read(path, ["learner", "document"])
        if new := list(dict.fromkeys(line.name for line in lines if line.learner >= raters)):
            self.notes.append(_("Learners with no ratings, taken as average: %(all)s.") % {"all": listed(new)})
        return lines

    def _read(self, path: str, names: list[str]) -> list[Line]:
        table = table_from(path, self.notes, _has(names))
        columns = []
        for name in names:
            if (column := table.find_column(*HEADINGS[name])) is None:
                cause = _("There is no column “%(name)s”. The header has: %(all)s.")
                raise refusal(path, cause % {"name": name, "all": listed(table.header)}, row=table.header_number)
            columns.append(column)
        lines, problems = [], []
        for row in table.rows:
            try:
                lines.append(self._line(table, *(row.cells[column] for column in columns)))
            except ValueError as error:
                problems.append(table.problem(str(error), row=row.number))
                if len(problems) == PROBLEMS_LISTED:
                    break
        if problems:
            raise TableError(problems)
        return lines

    def _line(self, table: Table, name: str, document: str, rating: str = "") -> Line:
        if not name:
            raise ValueError(_("The learner is missing."))
        if not document:
            raise ValueError(_("The document is missing."))
        if (row := self.rows.get(document, self.rows.get(document.casefold()))) is None:
            raise ValueError(_("No document has the id %(id)s.") % {"id": quoted(document)})
        stars = table.parse_number(rating) if rating else None
        if stars is not None and stars not in range(EASIEST, HARDEST + 1):
            raise ValueError(_("The rating %(rating)s is not a whole number from 1 to 5.") % {"rating": quoted(rating)})
        learner = self.learners.setdefault(self.key(name), len(self.learners))
        return Line(name, learner, row, None if stars is None else int(stars))


def _has(names: list[str]) -> Callable[[Table], bool]:
    return lambda table: all(table.find_column(*HEADINGS[name]) is not None for name in names)
