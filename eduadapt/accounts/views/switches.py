from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse

View = Callable[..., HttpResponse]


def only_with(setting: str) -> Callable[[View], View]:
    """The page does not exist until an administrator has set this up."""

    def decorate(view: View) -> View:
        @wraps(view)
        def switched(*args: Any, **kwargs: Any) -> HttpResponse:
            if not getattr(settings, setting):
                raise Http404
            return view(*args, **kwargs)

        return switched

    return decorate
