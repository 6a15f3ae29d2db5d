"""Accounts, passwords and sign-in."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from eduadapt.settings.environment import env as _env

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "account_login"

SESSION_ENGINE = "eduadapt.accounts.sessions"
AUTHENTICATION_BACKENDS = ["eduadapt.accounts.sessions.Backend"]
PASSWORD_HASHERS = ["eduadapt.accounts.hashers.ClassroomArgon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username", "name"]},
    },
]

# School computers are shared, so staying signed in is something to ask for.
SESSION_EXPIRE_AT_BROWSER_CLOSE = True

ACCOUNT_ADAPTER = "eduadapt.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {"login": "eduadapt.accounts.forms.SignInForm"}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PRESERVE_USERNAME_CASING = False
# allauth counts by address in one process's cache, which would lock out a class. See accounts/services/throttle.py.
ACCOUNT_RATE_LIMITS = False
# Brothers and sisters may share a parent's address.
ACCOUNT_UNIQUE_EMAIL = False
PASSWORD_RESET_TIMEOUT = 3600

MFA_ADAPTER = "eduadapt.accounts.services.second_factor.SecondFactorAdapter"
MFA_TOTP_ISSUER = "EduAdapt"
# A code from 30 seconds earlier or later passes, for slow fingers and phones' clocks.
MFA_TOTP_TOLERANCE = 1

SOCIALACCOUNT_ADAPTER = "eduadapt.accounts.openid.Outcomes"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
OIDC_ISSUER = _env.get("EDUADAPT_OIDC_ISSUER", "").removesuffix("/.well-known/openid-configuration").rstrip("/")
OIDC_CLIENT_ID = _env.get("EDUADAPT_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = _env.get("EDUADAPT_OIDC_CLIENT_SECRET", "")
OIDC_NAME = _env.get("EDUADAPT_OIDC_NAME") or "your school account"
if OIDC_ISSUER or OIDC_CLIENT_ID or OIDC_CLIENT_SECRET:
    if not (OIDC_ISSUER and OIDC_CLIENT_ID and OIDC_CLIENT_SECRET and _env.get("EDUADAPT_URL")):
        raise ImproperlyConfigured(
            "Single sign-on needs all of EDUADAPT_OIDC_ISSUER, EDUADAPT_OIDC_CLIENT_ID, EDUADAPT_OIDC_CLIENT_SECRET"
            " and EDUADAPT_URL."
        )
    _issuer = urlsplit(OIDC_ISSUER)
    # It is TLS that vouches for the ID token, as OpenID Connect Core 3.1.3.7 allows.
    if _issuer.scheme != "https" and _issuer.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("EDUADAPT_OIDC_ISSUER must begin with https://.")
    if _issuer.path in ("/common/v2.0", "/organizations/v2.0"):
        raise ImproperlyConfigured("In EDUADAPT_OIDC_ISSUER, put your tenant's id in place of common or organizations.")
