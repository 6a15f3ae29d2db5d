from typing import Any

from django.test import Client


def signed_in(user: Any) -> dict[str, str]:
    """The cookies of a new session."""
    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}
