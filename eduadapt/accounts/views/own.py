"""A person's own account."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from eduadapt.accounts.forms import ChangePasswordForm, NameForm
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import users
from eduadapt.accounts.ways_in import ways_in


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = NameForm(request.POST or None, initial={"name": user.name})
    if form.is_valid():
        users.change_account(user, user, **form.cleaned_data)
        messages.success(request, _("Your name is saved."))
        return redirect("accounts:account")
    return render(request, "accounts/account.html", {"form": form, "ways_in": ways_in(user)})


def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ChangePasswordForm(request)
    if form.is_valid():
        users.change_password(user, form.cleaned_data["password"])
        update_session_auth_hash(request, user)
        messages.success(request, _("Your password is changed, and your other devices are signed out."))
        return redirect("accounts:account")
    return render(request, "accounts/password.html", {"form": form})
