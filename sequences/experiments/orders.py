"""The orders of some units under "A before B" constraints: the linear extensions of a partial order."""

from collections.abc import Iterable, Sequence

# Counting visits every subset of the units.
MOST_UNITS = 16


class Orders:
    """Counts and pages through orders without listing them. Constraints that contradict each other leave none.

    `units` are any distinct numbers, and each constraint is a pair of them. One that names another unit is ignored.
    """

    def __init__(self, units: Sequence[int], constraints: Iterable[Sequence[int]] = ()) -> None:
        if len(units) > MOST_UNITS:
            raise ValueError(f"At most {MOST_UNITS} units can be put in order.")
        self.units = list(units)
        self._before = dict.fromkeys(self.units, 0)
        self._bits = {unit: 1 << place for place, unit in enumerate(self.units)}
        for first, second in constraints:
            if first in self._bits and second in self._bits:
                self._before[second] |= self._bits[first]
        self._endings = {2 ** len(units) - 1: 1}
        self.count = self._count(0)

    def page(self, start: int, size: int) -> list[list[int]]:
        """Up to `size` orders from place `start`, counted from 0, in dictionary order of `units`."""
        return [self.at(place) for place in range(max(start, 0), min(start + size, self.count))]

    def at(self, place: int) -> list[int]:
        if not 0 <= place < self.count:
            raise IndexError(place)
        order, done = [], 0
        for _ in self.units:
            for unit in self._next(done):
                if place < (endings := self._count(done | self._bits[unit])):
                    break
                place -= endings
            order.append(unit)
            done |= self._bits[unit]
        return order

    def allows(self, order: Sequence[int]) -> bool:
        done = 0
        for unit in order:
            if unit not in self._next(done):
                return False
            done |= self._bits[unit]
        return len(order) == len(self.units)

    def _next(self, done: int) -> list[int]:
        return [unit for unit, bit in self._bits.items() if not (done & bit or self._before[unit] & ~done)]

    def _count(self, done: int) -> int:
        if done not in self._endings:
            self._endings[done] = sum(self._count(done | self._bits[unit]) for unit in self._next(done))
        return self._endings[done]
