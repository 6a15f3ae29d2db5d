"""Plans as tables: side by side, and for a spreadsheet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from curricula.queries.plan_boards import Board, Card


class Cell(NamedTuple):
    load: str
    cards: list[tuple[Card, bool]]  # each with whether any other plan has it elsewhere, or not at all


def side_by_side(boards: Sequence[Board]) -> list[tuple[str, list[Cell]]]:
    """A row for each term that any of the plans uses."""
    rows = []
    for term in sorted({term for board in boards for term in board.plan.terms.values()}):
        cells = []
        for board in boards:
            column = next((each for each in board.columns if each.term == term and each.cards), None)
            cards = [
                (card, any(other.plan.terms.get(card.code) != term for other in boards))
                for card in (column.cards if column else [])
            ]
            cells.append(Cell(column.load if column else "", cards))
        rows.append((boards[0].planning.term_name(term), cells))
    return rows


def plan_rows(board: Board) -> Iterator[Sequence[object]]:
    yield _("Term"), _("Code"), _("Subject"), _("Credits"), _("Result"), _("Pinned"), _("Warnings")
    for term in board.past:
        for each in term.subjects:
            yield term.name, each.entry.subject, each.name, each.entry.credits, each.result, None, None
    for column in board.columns:
        for card in column.cards:
            warnings = " ".join(each.wording.what for each in (*card.remarks, *column.remarks) if each.is_warning)
            yield column.name, card.code, card.rule.name, card.rule.credits, _("Planned"), card.is_pinned, warnings
    for card in board.unplaced:
        yield None, card.code, card.rule.name, card.rule.credits, _("Needs a term"), None, card.setback
