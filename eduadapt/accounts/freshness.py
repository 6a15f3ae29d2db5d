"""When this browser signed in. `User.last_login` also moves when its owner signs in on another."""

import time
from datetime import datetime
from typing import Any

from django.http import HttpRequest

KEY = "signed_in_at"


def note_sign_in(request: HttpRequest, **details: Any) -> None:
    request.session[KEY] = time.time()


def has_signed_in_since(request: HttpRequest, moment: datetime) -> bool:
    return bool(request.session.get(KEY, 0) > moment.timestamp())
