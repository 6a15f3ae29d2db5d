"""Two-factor sign-in: the question at sign-in, and turning it on and off."""

from allauth.account.stages import LoginStageController
from allauth.mfa.adapter import get_adapter
from allauth.mfa.totp.internal.auth import generate_totp_secret
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.forms import NewSecondFactorForm, SecondFactorForm
from eduadapt.accounts.models import User
from eduadapt.accounts.queries import administrator, signed_in
from eduadapt.accounts.services import second_factor
from eduadapt.accounts.signing_in import SecondFactorStage
from eduadapt.accounts.typed_codes import spaced
from eduadapt.drawing import qr_code


@login_not_required
def ask(request: HttpRequest) -> HttpResponse:
    stage = LoginStageController.enter(request, SecondFactorStage.key)
    if stage is None or not stage.login.user.is_active:
        return redirect("account_login")
    form = SecondFactorForm(request.POST or None, user=stage.login.user)
    if form.is_valid():
        response: HttpResponse = stage.exit()
        return response
    return render(request, "accounts/second_factor/ask.html", {"form": form})


def own(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not second_factor.is_on(user):
        return _set_up(request, user)
    form = SecondFactorForm(request.POST or None, user=user)
    if not form.is_valid():
        left = len(second_factor.recovery_codes_left(user))
        return render(request, "accounts/second_factor/change.html", {"form": form, "left": left})
    if "off" in request.POST:
        second_factor.take_off(user, user)
        messages.success(request, _("Two-factor sign-in is off."))
        return redirect("accounts:account")
    second_factor.renew_recovery_codes(user)
    return _show_recovery_codes(request, user)


@require_POST
def take_off(request: HttpRequest, user_id: int) -> HttpResponse:
    actor, person = administrator(request), get_object_or_404(User, pk=user_id)
    # One's own comes off only with a code.
    if person == actor:
        raise PermissionDenied
    second_factor.take_off(actor, person)
    messages.success(request, _("Two-factor sign-in is off for %(name)s.") % {"name": person})
    return redirect("accounts:person", user_id)


def _set_up(request: HttpRequest, user: User) -> HttpResponse:
    adapter = get_adapter()
    # The same key after a reload, which a phone may do while its owner is in the app.
    secret = adapter.decrypt(request.session.setdefault("app_key", adapter.encrypt(generate_totp_secret())))
    form = NewSecondFactorForm(request, secret=secret)
    if form.is_valid():
        second_factor.turn_on(user, secret, used_step=form.cleaned_data["code"])
        del request.session["app_key"]
        return _show_recovery_codes(request, user)
    link = adapter.build_totp_url(user, secret)
    qr = qr_code(link, title=_("QR code for your authenticator app"))
    context = {"form": form, "link": link, "qr": qr, "key": spaced(secret).replace("-", " ")}
    return render(request, "accounts/second_factor/set_up.html", context)


def _show_recovery_codes(request: HttpRequest, user: User) -> HttpResponse:
    codes = [spaced(code) for code in second_factor.recovery_codes_left(user)]
    return render(request, "accounts/second_factor/recovery.html", {"codes": codes})
