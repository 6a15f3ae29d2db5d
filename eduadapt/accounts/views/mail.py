"""A person's e-mail address, and resetting a password through it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from eduadapt.accounts.adapter import address_of
from eduadapt.accounts.forms import AddressForm, ForgottenForm, NewPasswordForm
from eduadapt.accounts.models import User
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import addresses, users
from eduadapt.accounts.signing_in import let_in
from eduadapt.accounts.views.switches import only_with
from eduadapt.jobs.queries import latest_job


@only_with("HAS_MAIL")
def address(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if "remove" in request.POST:
        addresses.remove(user)
        messages.success(request, _("Your address is removed. You will get no more mail."))
        return redirect("accounts:account")
    trusted, waiting = addresses.trusted_address(user), addresses.addresses(user=user, verified=False).first()
    suggested = waiting.email if waiting else "" if trusted else user.email
    form = AddressForm(request, initial={"email": suggested})
    if form.is_valid():
        try:
            addresses.propose(user, form.cleaned_data["email"], visitor=address_of(request))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect("accounts:address")
    job = waiting and latest_job(addresses.SEND_CONFIRMATION, str(waiting.pk))
    return render(request, "accounts/address.html", {"form": form, "trusted": trusted, "waiting": waiting, "job": job})


@only_with("HAS_MAIL")
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    found = addresses.address_to_confirm(signed_in(request), token)
    if found is None:
        messages.error(request, _("That link is old, used or for another account."))
        return redirect("accounts:address")
    if request.method == "POST":
        addresses.confirm(found)
        messages.success(request, _("Your address is confirmed."))
        return redirect("accounts:account")
    return render(request, "accounts/confirm_address.html", {"address": found})


@login_not_required
@only_with("HAS_MAIL")
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None)
    if form.is_valid():
        try:
            addresses.request_reset(form.cleaned_data["account"], visitor=address_of(request))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.info(request, _("If that account has a confirmed address, a link is on its way there."))
            return redirect("accounts:forgotten")
    return render(request, "accounts/forgotten.html", {"form": form})


@login_not_required
@only_with("HAS_MAIL")
def new_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    owner = User.objects.filter(pk=user_id, is_active=True).first()
    if owner is None or not addresses.ResetTokens().check_token(owner, token):
        messages.error(request, _("That link is old or used. Ask for a new one."))
        return redirect("accounts:forgotten")
    form = NewPasswordForm(request.POST or None, user=owner)
    if form.is_valid():
        users.change_password(owner, form.cleaned_data["password"], "By a mailed link")
        return let_in(request, owner)
    return render(request, "accounts/new_password.html", {"form": form, "owner": owner})
