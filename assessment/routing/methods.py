"""The routing methods by name."""

from collections.abc import Callable
from typing import Any

from assessment.routing.adaptive import AdaptiveRouter
from assessment.routing.interface import Router
from assessment.routing.paper import RulesRouter, TreeRouter

_LOADERS: dict[str, Callable[[dict[str, Any]], Router]] = {
    "adaptive": AdaptiveRouter.from_json,
    "c45": TreeRouter.from_json,
    "rules": RulesRouter.from_json,
}
METHODS = tuple(_LOADERS)


def load_router(method: str, data: dict[str, Any]) -> Router:
    """Rebuild a router from its `to_json()`."""
    return _LOADERS[method](data)
