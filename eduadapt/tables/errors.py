"""How a table's faults are told to the person who can fix them."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

PROBLEMS_SHOWN = 20


class TableError(ValueError):
    """A file cannot be taken. Each of `problems` is a sentence that names the file, the row and the cause."""

    def __init__(self, problems: list[str]) -> None:
        hidden = len(problems) - PROBLEMS_SHOWN
        if hidden > 1:
            more = ngettext("There is %(count)d more problem.", "There are %(count)d more problems.", hidden)
            problems = [*problems[:PROBLEMS_SHOWN], more % {"count": hidden}]
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


def problem(filename: str, cause: str, *, row: int | None = None) -> str:
    """One entry of a `TableError`."""
    if row is None:
        return _("%(file)s: %(cause)s") % {"file": filename, "cause": cause}
    return _("%(file)s, row %(row)d: %(cause)s") % {"file": filename, "row": row, "cause": cause}


def refusal(filename: str, cause: str, *, row: int | None = None) -> TableError:
    return TableError([problem(filename, cause, row=row)])


def quoted(cell: str) -> str:
    """A cell as messages cite it: short, and on one line."""
    return _("“%(text)s”") % {"text": Truncator(" ".join(cell[:200].split())).chars(60)}
