"""A real OpenID Connect provider, django-oauth-toolkit: `python -m tests.identity_provider FOLDER PORT REDIRECT_URI`.

Whoever types a username is that person, with that name at school.example as their verified address.
"""

import sys
from wsgiref.simple_server import make_server

import django
from django.conf import settings
from jwcrypto.jwk import JWK

folder, port, redirect_uri = sys.argv[1:]
settings.configure(
    SECRET_KEY="only-for-tests",
    ALLOWED_HOSTS=["localhost"],
    ROOT_URLCONF=__name__,
    LOGIN_URL="/login/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/provider.sqlite3"}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
    MIGRATION_MODULES={"auth": None, "contenttypes": None, "oauth2_provider": None},
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "OIDC_RSA_PRIVATE_KEY": JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode(),
        "OAUTH2_VALIDATOR_CLASS": "__main__.Claims",
        "PKCE_REQUIRED": True,
        "SCOPES": {"openid": "", "profile": "", "email": ""},
    },
)
django.setup()

from django.contrib.auth import get_user_model, login  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.servers.basehttp import ThreadedWSGIServer  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.http import HttpResponse, HttpResponseRedirect  # noqa: E402
from django.urls import include, path  # noqa: E402
from oauth2_provider.models import Application  # noqa: E402
from oauth2_provider.oauth2_validators import OAuth2Validator  # noqa: E402


class Claims(OAuth2Validator):
    def get_additional_claims(self, request):
        name = request.user.username
        return {
            "name": name.title(),
            "preferred_username": name,
            "email": f"{name}@school.example",
            "email_verified": True,
        }


def sign_in(request):
    if request.method == "GET":
        return HttpResponse('<form method="post"><label>Who <input name="who"></label><button>Next</button></form>')
    login(request, get_user_model().objects.get_or_create(username=request.POST["who"])[0])
    return HttpResponseRedirect(request.GET["next"])


urlpatterns = [path("login/", sign_in), path("o/", include("oauth2_provider.urls"))]

call_command("migrate", run_syncdb=True, verbosity=0)
Application.objects.create(
    client_id="eduadapt",
    client_secret="client-secret",
    client_type="confidential",
    authorization_grant_type="authorization-code",
    algorithm="RS256",
    redirect_uris=redirect_uri,
    skip_authorization=True,
)
server = make_server("127.0.0.1", int(port), get_wsgi_application(), ThreadedWSGIServer)
print("Ready", flush=True)
server.serve_forever()
