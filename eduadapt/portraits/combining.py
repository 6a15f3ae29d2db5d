"""How the facts of several origins make one value for each student. This is where later facts are dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import repeat
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from eduadapt.portraits.facts import ORDER, Column, Facts, FactTable, Kind, Measure, Value

POOLED = (Kind.SHARE, Kind.TALLY, Kind.SECONDS)
# With fewer students, a hard quiz cannot be told from a bad day.
FEWEST_TO_JUDGE_A_QUIZ = 5
RECENT_SCORES = 2


class Fact(NamedTuple):
    known_at: datetime
    value: Value
    out_of: float | None
    is_estimate: bool
    origin: str


by_time, _out_of, _is_estimate = map(attrgetter, ("known_at", "out_of", "is_estimate"))


# As `Fact._make`, without a call in Python for each.
_fact_of = partial(tuple.__new__, Fact)


def table_of(learners: list[UUID], facts: Iterable[Facts], moment: datetime) -> FactTable:
    """A measure that says nothing of anyone gets no column."""
    places = places_of(learners)
    by_key: dict[str, list[Facts]] = defaultdict(list)
    for each in facts:
        by_key[each.measure.key].append(each)
    columns = (_column(parts, places, moment) for parts in map(by_key.__getitem__, sorted(by_key, key=_rank)))
    return FactTable(learners, [column for column in columns if column], moment)


def places_of(learners: Iterable[UUID]) -> dict[int, int]:
    """By the ids' numbers, which hash many times faster."""
    return {learner.int: place for place, learner in enumerate(learners)}


def said_by(part: Facts, places: dict[int, int], moment: datetime) -> dict[int, Fact]:
    """The latest fact by then about each place. One that takes an earlier one back has the value None."""
    out_of, estimated = part.out_of or repeat(None), map(bool, part.estimated or repeat(False))
    told = zip(part.known_at, part.values, out_of, estimated, repeat(part.origin), strict=False)
    latest: dict[int, Fact] = {}
    for learner, fact in zip(part.learners, map(_fact_of, told), strict=True):
        place = places.get(learner.int)
        if place is not None and fact[0] <= moment and (place not in latest or latest[place][0] <= fact[0]):
            latest[place] = fact
    return latest


def _rank(key: str) -> int:
    return next((rank for rank, start in enumerate(ORDER) if key.startswith(start)), len(ORDER))


def _column(parts: list[Facts], places: dict[int, int], moment: datetime) -> Column | None:
    standing: list[dict[str, Fact]] = [{} for _ in places]
    measure = None
    for part in parts:
        origin = part.origin
        for place, fact in said_by(part, places, moment).items():
            if fact.value is None:
                standing[place].pop(origin, None)
            else:
                standing[place][origin] = fact
                measure = part.measure
    if measure is None:
        return None
    students = [sorted(facts.values(), key=by_time) if len(facts) > 1 else [*facts.values()] for facts in standing]
    if measure.kind == Kind.CHANGE:
        students = _levelled(students)
    values = [_value(measure, facts, moment) if facts else None for facts in students]
    if all(value is None for value in values):
        return None
    totals = [sum(filter(None, map(_out_of, facts))) or None for facts in students]
    estimated = [any(map(_is_estimate, facts)) for facts in students]
    known_at = [facts[-1].known_at if facts else None for facts in students]
    return Column(measure, values, totals if any(totals) else None, estimated if any(estimated) else None, known_at)


def _value(measure: Measure, facts: Sequence[Fact], moment: datetime) -> Value | None:
    """`facts` are one student's, oldest first."""
    if measure.kind in POOLED:
        on_offer = sum(1 if fact.out_of is None else fact.out_of for fact in facts)
        return sum(float(fact.value) for fact in facts) / on_offer if on_offer else None
    match measure.kind:
        case Kind.COUNT:
            return sum(float(fact.value) for fact in facts)
        case Kind.HABIT:
            return Counter(fact.value for fact in reversed(facts)).most_common(1)[0][0]
        case Kind.DAYS:
            return float((moment - max(facts, key=attrgetter("value", "known_at")).known_at).days)
        case Kind.CHANGE:
            scores, recent = [float(fact.value) for fact in facts], min(RECENT_SCORES, len(facts) // 2)
            return fmean(scores[-recent:]) - fmean(scores[:-recent]) if recent else None
        case _:
            return facts[-1].value


def _levelled(students: list[list[Fact]]) -> list[list[Fact]]:
    """Take out of each share how easy its quiz was: how far those who took it lay above their own means."""
    gaps: dict[str, list[float]] = defaultdict(list)
    for facts in students:
        if len(facts) > 1:
            own = fmean(float(fact.value) for fact in facts)
            for fact in facts:
                gaps[fact.origin].append(float(fact.value) - own)
    ease = {origin: fmean(each) for origin, each in gaps.items() if len(each) >= FEWEST_TO_JUDGE_A_QUIZ}
    return [[fact._replace(value=float(fact.value) - ease.get(fact.origin, 0)) for fact in facts] for facts in students]
