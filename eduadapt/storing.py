"""Dataclasses to JSON and back."""

from dataclasses import asdict, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints

_hints = cache(get_type_hints)


class Storable:
    """For dataclasses of lists, dicts and plain values. A database may reorder a dict, so order lives in lists."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)  # type: ignore[call-overload,no-any-return]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        built: Self = _build(cls, data)
        return built


def _build(kind: Any, data: Any) -> Any:
    if data is None:
        return None
    if kind in (float, int, str, bool):
        return data
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _build(parts[0], data)
    if origin is list:
        return [_build(parts[0], item) for item in data]
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _build(_hints(kind)[name], value) for name, value in data.items()})
    return kind(data)
