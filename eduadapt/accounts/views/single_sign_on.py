"""Single sign-on. It begins with a link, because `form-action 'self'` also forbids a form to redirect elsewhere."""

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts import arrivals
from eduadapt.accounts.forms import CurrentPasswordForm
from eduadapt.accounts.models import SiteSettings, User
from eduadapt.accounts.queries import administrator, signed_in
from eduadapt.accounts.services import identities
from eduadapt.accounts.views.switches import only_with


@login_not_required
@only_with("OIDC_ISSUER")
def begin(request: HttpRequest) -> HttpResponse:
    """`next` is where someone with an account goes. `back` is the page of a code, which also takes a newcomer."""
    from eduadapt.accounts import openid

    arrivals.forget(request)
    return openid.begin(
        request,
        destination=get_next_redirect_url(request),
        if_new=get_next_redirect_url(request, "back"),
        asks_again=arrivals.ASK_AGAIN in request.session,
    )


@login_not_required
@only_with("OIDC_ISSUER")
def callback(request: HttpRequest) -> HttpResponse:
    from eduadapt.accounts import openid

    return openid.finish(request)


@login_not_required
@only_with("OIDC_ISSUER")
def not_me(request: HttpRequest) -> HttpResponse:
    arrivals.forget(request)
    request.session[arrivals.ASK_AGAIN] = True
    return redirect(get_next_redirect_url(request) or "account_login")


@login_not_required
@only_with("OIDC_ISSUER")
def arrival(request: HttpRequest) -> HttpResponse:
    identity = arrivals.arrival_of(request)
    if identity is None:
        return redirect("accounts:account")
    if not isinstance(request.user, User):
        context = {"arrival": identity, "may_register": SiteSettings.current().self_registration}
        return render(request, "accounts/arrival.html", context)
    form = CurrentPasswordForm(request)
    if form.is_valid():
        identities.connect(request.user, identity)
        arrivals.forget(request)
        messages.success(request, _("You can now sign in with %(provider)s.") % {"provider": settings.OIDC_NAME})
        return redirect("accounts:account")
    return render(request, "accounts/connect.html", {"arrival": identity, "form": form, "owner": request.user})


@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if user.has_usable_password():
        identities.disconnect(user, user)
        messages.success(request, _("Disconnected. Sign in with your password from now on."))
    else:
        messages.error(request, _("Choose a password first, or you could not sign in again."))
    return redirect("accounts:account")


@require_POST
def disconnect_person(request: HttpRequest, user_id: int) -> HttpResponse:
    identities.disconnect(administrator(request), get_object_or_404(User, pk=user_id))
    messages.success(request, _("Disconnected. A sign-in code lets them connect again."))
    return redirect("accounts:person", user_id)
