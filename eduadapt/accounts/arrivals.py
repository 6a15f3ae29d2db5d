"""Someone whom the provider vouches for, but who has no account connected. Only their own click connects one."""

import time
from dataclasses import astuple

from django.http import HttpRequest

from eduadapt.accounts.services.identities import Identity, connections

WAITS_SECONDS = 600
# Set once somebody has left this browser: the provider may still know them, and must not let the next person in.
ASK_AGAIN = "provider_asks_again"


def remember(request: HttpRequest, identity: Identity) -> None:
    request.session["arrival"] = [time.time(), *astuple(identity)]


def forget(request: HttpRequest) -> None:
    request.session.pop("arrival", None)


def arrival_of(request: HttpRequest) -> Identity | None:
    """A form that was filled in with a new password meant that, whatever has happened in another tab since."""
    at, *details = request.session.get("arrival", [0])
    if time.time() - at > WAITS_SECONDS or "password" in request.POST:
        return None
    identity = Identity(*details)
    return None if connections().filter(uid=identity.subject).exists() else identity
