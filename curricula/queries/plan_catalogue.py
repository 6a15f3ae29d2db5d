"""Subjects to add to a plan: those that a search finds or, with none, those that the degree still needs."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from curricula.queries.plan_boards import Board, Card
from curricula.rules import code_key

SHOWN = 8


class Found(NamedTuple):
    cards: list[tuple[Card, str]]  # each with the term that it is planned for, if any
    more: int


def find_subjects(board: Board, search: str) -> Found:
    codes, planning, terms = _matching(board, search) if search else _needed(board), board.planning, board.plan.terms
    cards = [(Card(planning, code), planning.term_name(terms[code]) if code in terms else "") for code in codes[:SHOWN]]
    return Found(cards, len(codes[SHOWN:]))


def _needed(board: Board) -> list[str]:
    planning = board.planning
    gaps = [problem for problem in board.report.problems if problem.is_gap]
    required = [problem.subject for problem in gaps if problem.subject]
    required.sort(key=lambda code: planning.rules.subjects[code].usual_term or 0)
    electives = [code for gap in gaps if gap.group for code in gap.group.subjects if not planning.is_covered(code)]
    return [code for code in dict.fromkeys(required + electives) if code not in board.plan.terms]


def _matching(board: Board, search: str) -> list[str]:
    """Every word must be in the code, the name, the field or an elective group's name. A typed code comes first."""
    rules, words, typed = board.planning.rules, _plain(search).split(), code_key(search)
    grouped = {
        word: {code for group in rules.groups if word in _plain(group.name) for code in group.subjects}
        for word in words
    }
    found = [
        code
        for code, rule in rules.subjects.items()
        for text in [_plain(f"{code} {rule.name} {rule.field}")]
        if typed in code or all(word in text or code in grouped[word] for word in words)
    ]
    return sorted(found, key=lambda code: (not code.startswith(typed), code))


@lru_cache(32_768)
def _plain(text: str) -> str:
    """Without case or accents, which are slow to type on a phone."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
