"""The OpenID Connect exchange, which is allauth's.

Imported at the first single sign-on, since it loads `requests`. Named `provider`, allauth would import it at start-up.
"""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt.accounts import arrivals
from eduadapt.accounts.services.identities import Identity
from eduadapt.accounts.signing_in import let_in

logger = logging.getLogger(__name__)


class Exchange(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    """Made from the settings alone, so that no row in the database can add a provider."""

    def get_provider(self) -> "Provider":
        app = SocialApp(
            provider=Provider.id,
            provider_id=settings.OIDC_ISSUER,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={"server_url": settings.OIDC_ISSUER, "oauth_pkce_enabled": True, "fetch_userinfo": False},
        )
        return Provider(self.request, app=app)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return settings.SITE_URL + reverse("accounts:sso_callback")

    @property
    def openid_config(self) -> Any:
        found = super().openid_config
        if not all(key in found for key in ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")):
            raise OAuth2Error("EDUADAPT_OIDC_ISSUER does not lead to a provider's configuration.")
        return found


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = Exchange

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, str]:
        claims = data.get("id_token") or data["userinfo"]
        return {
            "name": str(claims.get("name") or "")[:150],
            "handle": str(claims.get("preferred_username") or claims.get("email") or "")[:150],
        }

    def extract_email_addresses(self, data: dict[str, Any]) -> list[Any]:
        return []


class Outcomes(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """Each hook ends allauth's own flow, which would make and connect accounts by its rules."""

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        account, state = sociallogin.account, sociallogin.state
        if account.pk is None:
            arrivals.remember(request, Identity(account.uid, **account.extra_data))
            response: HttpResponse = redirect(state["data"] or "accounts:sso_arrival")
        elif request.user.is_anonymous:
            response = let_in(request, account.user, state.get("next") or state["data"] or "home")
        else:
            if account.user != request.user:
                messages.error(request, _("That sign-in is connected to another account here. Sign out to use it."))
            response = redirect("accounts:account")
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self, request: HttpRequest, provider: Provider, error: Any = None, exception: Any = None, **context: Any
    ) -> NoReturn:
        if error == AuthError.CANCELLED:
            words = _("Signing in with %(provider)s was cancelled or not allowed.")
        else:
            cause = exception or request.GET.get("error", "it was not begun in this browser in the last ten minutes")
            logger.warning("Single sign-on failed: %.300r", str(cause))
            words = _("Signing in with %(provider)s did not work. Try again, or tell an administrator.")
        messages.error(request, words % {"provider": settings.OIDC_NAME})
        raise ImmediateHttpResponse(redirect("account_login" if request.user.is_anonymous else "accounts:account"))


def begin(request: HttpRequest, *, destination: str | None, if_new: str | None, asks_again: bool) -> HttpResponse:
    # Google has no "login" prompt.
    prompt = "select_account" if settings.OIDC_ISSUER == "https://accounts.google.com" else "login"
    provider = Exchange(request, settings.OIDC_ISSUER).get_provider()
    response: HttpResponse = provider.redirect(
        request, "login", next_url=destination, data=if_new, auth_params={"prompt": prompt} if asks_again else {}
    )
    return response


def finish(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = OAuth2CallbackView.adapter_view(Exchange(request, settings.OIDC_ISSUER))(request)
    return response
