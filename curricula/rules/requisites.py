"""Requisites as a registrar types them: "MA101 >= C and (CS100 or CS 110)"."""

import re
from collections.abc import Callable

from curricula.rules.book import AND, OR, Joined, Need, Requisite
from curricula.rules.scales import grade_key

DEEPEST = 6
JOINTS = {"and": AND, "&": AND, "&&": AND, ";": AND, "+": AND, "or": OR, "|": OR, "||": OR}
GRADE = r"(\d+(?:[.,]\d+)?%?|[^\W\d_]+\d?[+−–*-]?)"
OR_BETTER = r"\s+or\s+(?:better|higher|above)"
AT_LEAST = r"(?:min(?:imum)?\b\.?|at\s+least)(?:\s+grade)?(?:\s+of)?:?"
MINIMUM = re.compile(
    rf"\(\s*(?:{AT_LEAST}|>=|≥)\s*{GRADE}\s*\)|\(\s*{GRADE}{OR_BETTER}\s*\)|\[\s*{GRADE}\s*\]"
    rf"|(?:>=|≥|\b(?:with\s+(?:a\s+)?)?{AT_LEAST}(?=\s(?!\d{{3}}))|\bwith\s+(?:a\s+)?(?:grade\s+(?:of\s+)?)?)\s*{GRADE}(?:{OR_BETTER})?",
    re.IGNORECASE,
)
# An ampersand between letters is part of a code, as in C&EE101.
WORD = r"\w(?:[\w./:-]|(?<=[A-Za-z])&(?=[A-Za-z]))*"
TOKEN = re.compile(rf"≥\S+|{WORD}|&&|\|\||\S")


class RequisiteError(ValueError):
    """`expected` is "subject", "closing", "joint", "brackets" or "shallower". `found` stood in its place."""

    def __init__(self, expected: str, found: str = "") -> None:
        super().__init__(expected, found)
        self.expected, self.found = expected, found


def code_key(code: str) -> str:
    """A subject's code as it is stored: "ma 101" is MA101."""
    return "".join(code.upper().split())


def parse(text: str) -> Requisite | None:
    """AND and OR side by side need brackets, since catalogues differ on which binds first."""
    text = " ".join(text.split()).removesuffix(".")
    if text.casefold() in ("", "none", "-"):
        return None
    tokens = TOKEN.findall(MINIMUM.sub(lambda found: f" ≥{found[found.lastindex or 0]} ", text))[::-1]
    requisite = _joined(tokens, 0)
    if tokens:
        raise RequisiteError("joint", tokens[-1])
    return requisite


def is_code(code: str) -> bool:
    """Whether a requisite can name it."""
    return bool(re.fullmatch(WORD, code)) and not code.endswith(".") and code.casefold() not in (*JOINTS, "none")


def join(word: str, parts: list[Requisite]) -> Requisite | None:
    distinct = tuple(dict.fromkeys(parts))
    return Joined(word, distinct) if distinct[1:] else next(iter(distinct), None)


def _typed(need: Need) -> str:
    return f"{need.subject} >= {need.minimum}" if need.minimum else need.subject


def written(requisite: Requisite | None, name: Callable[[Need], str] = _typed, word: Callable[[str], str] = str) -> str:
    """By default, text that `parse` reads back."""
    if not isinstance(requisite, Joined):
        return name(requisite) if requisite else ""
    parts = (name(part) if isinstance(part, Need) else f"({written(part, name, word)})" for part in requisite.parts)
    return f" {word(requisite.word)} ".join(parts)


def _joined(tokens: list[str], depth: int) -> Requisite:
    """A comma takes the meaning of the word that ends its list, as in "A, B or C", and otherwise means AND."""
    if depth > DEEPEST:
        raise RequisiteError("shallower")
    parts, words, is_list_open = [_one(tokens, depth)], set(), False
    while tokens and (tokens[-1] == "," or tokens[-1].casefold() in JOINTS):
        joint = tokens.pop().casefold()
        if joint in ",;" and tokens and tokens[-1].casefold() in (AND, OR):
            joint = tokens.pop().casefold()
        is_list_open = joint == ","
        if not is_list_open:
            words.add(JOINTS[joint])
        parts.append(_one(tokens, depth))
    if is_list_open:
        words.add(AND)
    if len(words) > 1:
        raise RequisiteError("brackets")
    return Joined(words.pop(), tuple(parts)) if words else parts[0]


def _one(tokens: list[str], depth: int) -> Requisite:
    code = tokens.pop() if tokens else ""
    if code == "(":
        inside = _joined(tokens, depth + 1)
        if (closing := tokens.pop() if tokens else "") != ")":
            raise RequisiteError("closing", closing)
        return inside
    if not re.fullmatch(WORD, code):
        raise RequisiteError("subject", code)
    while tokens and re.fullmatch(WORD, tokens[-1]) and tokens[-1].casefold() not in JOINTS:
        code += tokens.pop()
    return Need(
        code_key(code), grade_key(tokens.pop()[1:]) if tokens and tokens[-1][0] == "≥" and tokens[-1][1:] else ""
    )
