"""Nested dataclasses as one NumPy archive of plain arrays and JSON. Nothing is pickled."""

import io
import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar, get_args

import numpy as np

Stored = TypeVar("Stored")


def pack(value: object) -> bytes:
    arrays: dict[str, Any] = {}

    def plain(part: Any) -> object:
        if isinstance(part, np.ndarray):
            arrays[name := str(len(arrays))] = part
            return {"array": name}
        return {field.name: getattr(part, field.name) for field in fields(part)}

    outline = json.dumps(value, default=plain).encode()
    np.savez(file := io.BytesIO(), outline=np.frombuffer(outline, dtype=np.uint8), **arrays)
    return file.getvalue()


def unpack(kind: type[Stored], content: bytes) -> Stored:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:

        def build(hint: Any, part: Any) -> Any:
            if part is None:
                return None
            if nested := next((each for each in (hint, *get_args(hint)) if is_dataclass(each)), None):
                values = {field.name: build(field.type, part[field.name]) for field in fields(nested)}
                return nested(**values)  # type: ignore[operator]
            if isinstance(hint, type) and issubclass(hint, Enum):
                return hint(part)
            return arrays[part["array"]] if isinstance(part, dict) and hint != dict[str, str] else part

        found: Stored = build(kind, json.loads(arrays["outline"].tobytes()))
        return found
