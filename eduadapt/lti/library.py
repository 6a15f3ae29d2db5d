"""Load django-lti's models without the libraries for signing and HTTP, which they import and seldom use."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from django.utils.module_loading import import_string

PUT_OFF = {
    "jwcrypto.jwk": "JWK",
    "pylti1p3.deep_link_resource": "DeepLinkResource",
    "pylti1p3.message_launch": "MessageLaunch",
    "pylti1p3.registration": "Registration",
}


class _ClassOnUse:
    def __init__(self, path: str) -> None:
        self._path = path

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return import_string(self._path)(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        # `typing` probes whatever stands in an annotation.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(import_string(self._path), name)


def import_models() -> None:
    """The stand-ins are there for this one import, so all other code gets the real modules."""
    absent = PUT_OFF.keys() - sys.modules.keys()
    for module in absent:
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], PUT_OFF[module], _ClassOnUse(f"{module}.{PUT_OFF[module]}"))
    try:
        import_module("lti_tool.models")
    finally:
        for module in absent:
            del sys.modules[module]
