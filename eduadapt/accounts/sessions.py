"""Django's database sessions and allauth's users, each read by a prepared statement, since every request reads both."""

from datetime import datetime
from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from eduadapt.accounts.models import User
from eduadapt.prepared import prepared


@prepared
def _sessions(key: str | None, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@prepared
def _active_users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in _sessions(self.session_key, timezone.now()):
            return self.decode(session.session_data)
        # So that a key which the site did not make is never taken up.
        self._session_key = None
        return {}

    def cycle_key(self) -> None:
        # A session that was never stored has no key to give up, and gets one when it is. That saves a write.
        if self.session_key:
            super().cycle_key()


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_active_users(user_id)), None)
