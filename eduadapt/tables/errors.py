"""How a table's faults are told to the person who can fix them."""

from django.utils.translation import gettext as _

PROBLEMS_SHOWN = 20
# Enough for `TableError` to see that there are more than it shows.
PROBLEMS_LISTED = PROBLEMS_SHOWN + 1


class TableError(ValueError):
    """A file cannot be taken. Each of `problems` is a sentence that names the file, the row and the cause."""

    def __init__(self, problems: list[str]) -> None:
        if len(problems) > PROBLEMS_SHOWN:
            problems = [*problems[:PROBLEMS_SHOWN], _("There are more problems; only the first are listed.")]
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
    text = " ".join(cell.split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def listed(items: list[str], *, limit: int = PROBLEMS_SHOWN) -> str:
    """The first items, and how many more there are."""
    shown = ", ".join(items[:limit])
    if len(items) <= limit:
        return shown
    return _("%(items)s and %(count)d more") % {"items": shown, "count": len(items) - limit}
