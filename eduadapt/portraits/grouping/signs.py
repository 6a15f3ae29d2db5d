"""What the rules of "needs attention" look at. Classmates are the yardstick, so a holiday flags nobody."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from eduadapt.portraits.combining import RECENT_SCORES, places_of, said_by
from eduadapt.portraits.facts import (
    DAYS_INACTIVE,
    HOMEWORK_MISSED,
    LOWEST_BAND,
    SCORE_CHANGE,
    Facts,
    FactTable,
    Value,
)

# The rules look at this many of a student's latest homeworks and bands, so that one who recovers drops off the list.
RECENT = 5
# A smaller group is no yardstick.
FEWEST_CLASSMATES = 5
# A homework that fewer did was called off, done on paper, or due in a holiday.
LEAST_HANDED_IN = 0.2
# With fewer scores, luck alone makes many seem to fall.
FEWEST_SCORES = 4


@dataclass(frozen=True)
class Member:
    group: int | None
    joined_late: datetime | None = None


class Entry(NamedTuple):
    known_at: datetime
    origin: str
    value: float
    is_estimate: bool


@dataclass
class Record:
    """One student's entries by the key of their measure, oldest first."""

    learner: UUID
    member: Member
    change: Value | None
    entries: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))


def signs_of(
    table: FactTable, facts: Iterable[Facts], members: dict[UUID, Member], is_owed: Callable[[UUID, str], bool]
) -> Iterator[tuple[UUID, dict[str, int], dict[str, object]]]:
    """Each member's signs, and the other figures that reasons quote. `is_owed` takes a learner and an origin."""
    for classmates in _cohorts(_records(table, facts, members)):
        called_off, done_by_most = _called_off(classmates), _done_by_most(classmates)
        for record in classmates:
            joined = record.member.joined_late
            homework = [each for each in record.entries[HOMEWORK_MISSED] if each.origin not in called_off][-RECENT:]
            bands = record.entries[LOWEST_BAND][-RECENT:]
            fall, scores = _fall(record)
            work = record.entries[DAYS_INACTIVE]
            since = max(filter(None, [joined, work[-1].known_at if work else None]), default=None)
            done = {each.origin for each in work}
            passed_by = [
                at
                for origin, at in done_by_most.items()
                if origin not in done and (since is None or at > since) and is_owed(record.learner, origin)
            ]
            signs = {
                "missed": round(sum(each.value for each in homework)),
                "lowest": round(sum(each.value for each in bands)),
                "fall": fall,
                "idle": (table.moment - min(passed_by)).days if passed_by else 0,
            }
            figures: dict[str, object] = {
                "homeworks": len(homework),
                "bands": len(bands),
                "is_band_estimated": any(each.value and each.is_estimate for each in bands),
                "scores": scores,
                "are_scores_estimated": any(each.is_estimate for each in record.entries[SCORE_CHANGE]),
                "days_since_work": (table.moment - work[-1].known_at).days if work else None,
                "passed_by": len(passed_by),
            }
            yield record.learner, signs, figures


def _records(table: FactTable, facts: Iterable[Facts], members: dict[UUID, Member]) -> list[Record]:
    changes = dict(zip(table.learners, column.values, strict=True)) if (column := table.column(SCORE_CHANGE)) else {}
    records = [Record(learner, member, changes.get(learner)) for learner, member in members.items()]
    places = places_of(members)
    for part in facts:
        key = part.measure.key
        # A day of the value 0 is only when someone could have started.
        if key not in (HOMEWORK_MISSED, LOWEST_BAND, SCORE_CHANGE) and not (key == DAYS_INACTIVE and any(part.values)):
            continue
        for place, fact in said_by(part, places, table.moment).items():
            if fact.value is not None:
                entry = Entry(fact.known_at, part.origin, float(fact.value), fact.is_estimate)
                insort(records[place].entries[key], entry)
    return records


def _cohorts(records: list[Record]) -> Iterable[list[Record]]:
    """Each group keeps its own calendar. Those in small groups, or in none, stand together."""
    sizes = Counter(record.member.group for record in records)
    cohorts = defaultdict(list)
    for record in records:
        cohorts[record.member.group if sizes[record.member.group] >= FEWEST_CLASSMATES else None].append(record)
    return cohorts.values()


def _by_origin(classmates: Sequence[Record], key: str) -> Iterable[tuple[str, list[Entry]]]:
    found = defaultdict(list)
    for record in classmates:
        for entry in record.entries[key]:
            found[entry.origin].append(entry)
    return found.items()


def _called_off(classmates: Sequence[Record]) -> set[str]:
    return {
        origin
        for origin, entries in _by_origin(classmates, HOMEWORK_MISSED)
        if len(entries) >= FEWEST_CLASSMATES and fmean(not each.value for each in entries) < LEAST_HANDED_IN
    }


def _done_by_most(classmates: Sequence[Record]) -> dict[str, datetime]:
    """When more than half of a student's classmates had done each piece of work."""
    most = (len(classmates) - 1) // 2 + 1
    pieces = _by_origin(classmates, DAYS_INACTIVE)
    return {origin: sorted(entries)[most - 1].known_at for origin, entries in pieces if len(entries) >= most}


def _fall(record: Record) -> tuple[int, list[int]]:
    """In points: the fall that is left after allowing for hard quizzes, and the earlier and the latest mean score."""
    scores = [100 * each.value for each in record.entries[SCORE_CHANGE]]
    if len(scores) < FEWEST_SCORES or record.change is None:
        return 0, []
    earlier, latest = round(fmean(scores[:-RECENT_SCORES])), round(fmean(scores[-RECENT_SCORES:]))
    return min(earlier - latest, round(-100 * float(record.change))), [earlier, latest]
