"""The addresses of a long list's rows. Reversing a route for each would cost more than drawing the row."""

from collections.abc import Callable
from urllib.parse import quote
from uuid import UUID

from django.urls import reverse

STAND_IN = str(UUID(int=0))


def addresses_of(route: str, *first: object) -> Callable[[UUID | str], str]:
    """As `reverse`, for any value of the route's last argument."""
    before, _stand_in, after = reverse(route, args=[*first, STAND_IN]).rpartition(STAND_IN)
    return lambda last: f"{before}{quote(str(last))}{after}"
