"""Ways in, other than allauth's sign-in page and the courses' codes."""

from allauth.account.adapter import get_adapter
from allauth.account.views import LoginView, LogoutView
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from eduadapt.accounts.arrivals import ASK_AGAIN, arrival_of
from eduadapt.accounts.forms import RegisterForm, new_account_form
from eduadapt.accounts.services import links, users
from eduadapt.accounts.signing_in import let_in


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    page = LoginView.as_view(extra_context={"may_register": get_adapter().is_open_for_signup(request)})
    response: HttpResponse = page(request)
    return response


@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = LogoutView.as_view()(request)
    if settings.OIDC_ISSUER and request.method == "POST":
        request.session[ASK_AGAIN] = True
    return response


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Stands in front of Django admin's own form, which has no throttle."""
    if request.user.is_staff:
        return redirect("admin:index")
    if request.user.is_authenticated:
        raise PermissionDenied
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@login_not_required
def switched_off(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/switched_off.html")


@login_not_required
def register(request: HttpRequest) -> HttpResponse:
    if not get_adapter().is_open_for_signup(request):
        raise Http404
    arrival = arrival_of(request)
    form = new_account_form(request.POST or None, arrival)
    if form.is_valid():
        return let_in(request, users.register(**form.account()))
    return render(request, "accounts/register.html", {"form": form, "arrival": arrival})


@login_not_required
@transaction.atomic
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not links.opens_first_administrator(token):
        raise Http404
    form = RegisterForm(request.POST or None)
    if form.is_valid():
        return let_in(request, users.register(**form.account(), is_superuser=True, is_staff=True, is_teacher=True))
    return render(request, "accounts/first_administrator.html", {"form": form})


@login_not_required
def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    user = links.demo_user(token)
    if user is None:
        raise Http404
    return let_in(request, user)
