"""How django-allauth behaves here."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import SiteSettings
from eduadapt.accounts.services import throttle


def address_of(request: HttpRequest) -> str:
    return str(get_adapter().get_client_ip(request))


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": _("That username and password do not match."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return SiteSettings.current().self_registration

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        throttle.check_password_try(credentials["username"], address_of(request))

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        throttle.note_wrong_password(credentials["username"], address_of(request))

    def get_login_stages(self) -> list[str]:
        return ["eduadapt.accounts.signing_in.SecondFactorStage"]

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The header already shows who is signed in."""
