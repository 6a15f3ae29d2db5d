"""The one way to open a session for an account that exists, so that nothing skips its second factor."""

from allauth.account.stages import LoginStage
from allauth.account.utils import perform_login
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url

from eduadapt.accounts.models import User
from eduadapt.accounts.services import second_factor


class SecondFactorStage(LoginStage):  # type: ignore[misc]
    """allauth's own stage would load its passkey library, 5 MB, into every web process."""

    key = "second_factor"
    urlname = "accounts:second_factor"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        return redirect(self.urlname) if second_factor.is_on(self.login.user) else None, True

    def is_resumable(self, request: HttpRequest) -> bool:
        """Otherwise the sign-in page would send the next person at this computer to the same question."""
        return False


def let_in(request: HttpRequest, user: User, destination: str = "home") -> HttpResponse:
    """Sign in and go to `destination`, by way of the page that asks for a second factor if the account has one."""
    if request.user.is_authenticated:
        logout(request)
    response: HttpResponse = perform_login(request, user, redirect_url=resolve_url(destination))
    return response
