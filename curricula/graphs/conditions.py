"""The language of conditions. It is parsed into the classes here, which can only look facts up and compare them.

condition = "otherwise" | any        any = all {"or" all}        all = one {"and" one}
one       = "not" one | "(" any ")" | flag "(" name ")" | amount "(" name ")" sign value | "visits" sign value
flag      = "done" | "passed"        amount = "score" | "band" | "grade"
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from eduadapt import limits

OTHERWISE, VISITS = "otherwise", "visits"
FLAGS = ("done", "passed")
# What each kind of thing can be asked.
MEASURES = {"quiz": ("done", "score", "band"), "activity": ("done",), "subject": ("passed", "grade")}
SIGNS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, ">": operator.gt, "<": operator.lt, "=": operator.eq}
OTHER_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "<>": "!=", "==": "="}
QUOTED = r""""(?:[^"]|"")*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’"""
TOKEN = re.compile(rf"{QUOTED}|[<>!=]=|<>|[\w.,+-]+(?:\s?%)?|\S")
NAME = re.compile(rf"(?<=\()\s*({QUOTED})\s*(?=\))|{QUOTED}")


class ConditionError(ValueError):
    """`expected` names what should have stood where `found` does, or the limit that was passed."""

    def __init__(self, expected: str, found: str = "") -> None:
        super().__init__(expected, found)
        self.expected, self.found = expected, found


@dataclass(frozen=True)
class Thing:
    """An activity or subject that scenes and conditions can name. `kind` is a key of MEASURES.

    `levels` gives the worth of each band or grade by its name. `obstacle` says why a quiz cannot be taken yet.
    """

    title: str
    kind: str
    link: str = ""
    levels: Mapping[str, float] = field(default_factory=dict)
    obstacle: str = ""


@dataclass(frozen=True)
class Fact:
    """One student's standing in a thing. `done` is finished, or for a subject passed. `score` is a percentage.

    `level` is the worth of their band or grade. While `awaits_marks`, conditions on either have no answer.
    One who `is_excused` need not take a quiz, or meet the rule on the way to a subject.
    """

    done: bool = False
    score: float | None = None
    level: float | None = None
    awaits_marks: bool = False
    is_excused: bool = False


@dataclass(frozen=True)
class Knowledge:
    things: Mapping[str, Thing] = field(default_factory=dict)
    facts: Mapping[str, Fact] = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    measure: str
    name: str = ""
    sign: str = ""
    value: str = ""

    def threshold(self, thing: Thing | None) -> float | None:
        """The value as a number, or None if it is neither a level of the thing nor a number that fits."""
        if self.measure in ("band", "grade"):
            levels = {name.casefold(): worth for name, worth in thing.levels.items()} if thing else {}
            if self.measure == "band" or self.value.casefold() in levels:
                return levels.get(self.value.casefold())
        if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,6})?\s?%?", self.value):
            return None
        number = float(self.value.rstrip("%").replace(",", "."))
        return number if number <= (100 if self.measure == "score" else math.inf) else None


@dataclass(frozen=True)
class Joined:
    word: str  # and, or, not
    parts: tuple["Joined | Check", ...]


Condition = Joined | Check


@lru_cache(4096)
def parse(text: str) -> Condition:
    if len(text) > limits.MAX_CONDITION_LENGTH:
        raise ConditionError("shorter")
    if text.strip().casefold() == OTHERWISE:
        return Check(OTHERWISE)
    parser = _Parser(text)
    condition = parser.joined("or", 0)
    if parser.tokens:
        raise ConditionError("joint", parser.tokens[-1])
    return condition


def holds(condition: Condition, known: Knowledge, visits: int) -> bool | None:
    """None means that it depends on marks still to come. Any comparison with no result at all is false."""
    if isinstance(condition, Joined):
        answers = {holds(part, known, visits) for part in condition.parts}
        if condition.word == "not":
            return None if None in answers else False in answers
        decisive = condition.word == "or"
        return decisive if decisive in answers else None if None in answers else not decisive
    fact = known.facts.get(condition.name, Fact())
    if condition.measure in FLAGS:
        return fact.done
    if fact.awaits_marks:
        return None
    amount = {VISITS: visits, "score": fact.score}.get(condition.measure, fact.level)
    threshold = condition.threshold(known.things.get(condition.name))
    return amount is not None and threshold is not None and bool(SIGNS[condition.sign](round(amount, 6), threshold))


def checks_in(condition: Condition) -> Iterator[Check]:
    if isinstance(condition, Check):
        yield condition
    else:
        for part in condition.parts:
            yield from checks_in(part)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def rename_in(text: str, new_name: Callable[[str], str]) -> str:
    """Swap the names in brackets, even in a condition that does not parse."""
    return NAME.sub(lambda found: quote(new_name(_unquote(found[1]))) if found[1] else found[0], text)


def _unquote(token: str) -> str:
    return token[1:-1].replace('""', '"') if re.fullmatch(QUOTED, token) else token


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = TOKEN.findall(text)[::-1]

    def takes(self, word: str) -> bool:
        return bool(self.tokens and self.tokens[-1].casefold() == word and self.tokens.pop())

    def need(self, expected: str, pattern: str) -> str:
        token = self.tokens.pop() if self.tokens else ""
        if not re.fullmatch(pattern, token, re.IGNORECASE | re.ASCII):
            raise ConditionError(expected, token)
        return token

    def joined(self, word: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.takes(word):
            parts.append(self.joined("and", depth) if word == "or" else self.one(depth))
        return Joined(word, tuple(parts)) if parts[1:] else parts[0]

    def one(self, depth: int) -> Condition:
        if depth > limits.MAX_CONDITION_DEPTH:
            raise ConditionError("shallower")
        if self.takes("not"):
            return Joined("not", (self.one(depth + 1),))
        if self.takes("("):
            inside = self.joined("or", depth + 1)
            self.need("closing", r"\)")
            return inside
        measure, name = self.need("measure", "done|passed|score|band|grade|visits").lower(), ""
        if measure != VISITS:
            self.need("name", r"\(")
            name = _unquote(self.need("name", QUOTED))
            self.need("closing", r"\)")
        if measure in FLAGS:
            return Check(measure, name)
        sign = self.need("sign", "|".join([*SIGNS, *OTHER_SIGNS]))
        value = self.need("value", rf"{QUOTED}|(?u:\w.*)")
        return Check(measure, name, OTHER_SIGNS.get(sign, sign), _unquote(value))
