from datetime import timedelta
from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.adapter import address_of
from eduadapt.accounts.freshness import has_signed_in_since
from eduadapt.accounts.models import SiteSettings, User
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import second_factor, throttle
from eduadapt.accounts.services.identities import Identity

# Phones would otherwise capitalise and "correct" what is typed.
AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
SIGN_IN_IS_RECENT = timedelta(minutes=15)


class SignInForm(LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs.update(AS_TYPED, autofocus=True)
        self.fields["password"].help_text = ""
        self.fields["remember"].label = _("Keep me signed in on this device")
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)

    def clean_login(self) -> str:
        return str(User.normalize_username(self.cleaned_data["login"]))


class NameForm(forms.Form):
    name = forms.CharField(label=_("Full name"), max_length=150)


class IdentityForm(NameForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[User.username_validator],
        widget=forms.TextInput({**AS_TYPED, "autocomplete": "username"}),
        help_text=_("For signing in. Letters, digits and . _ - @, with no spaces."),
    )

    def clean_username(self) -> str:
        username: str = User.normalize_username(self.cleaned_data["username"])
        if username != self.initial.get("username") and User.objects.filter(username=username).exists():
            raise forms.ValidationError(_("Someone has that username already."))
        return username


class PersonForm(IdentityForm):
    """What an administrator may change about someone."""

    is_teacher = forms.BooleanField(label=_("Teacher: may make courses"), required=False)
    is_active = forms.BooleanField(label=_("May sign in"), required=False)


def _password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=200, widget=widget, help_text=help_text)


class NewPasswordForm(forms.Form):
    password = _password_field(
        _("New password"), "new-password", _("At least 8 characters. Three unrelated words work well.")
    )
    again = _password_field(_("The same password again"), "new-password")

    def __init__(self, *args: Any, user: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> str:
        typed = self.cleaned_data
        owner = self.user or User(username=typed.get("username", ""), name=typed.get("name", ""))
        validate_password(typed["password"], owner)
        return str(typed["password"])

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ."))


class RegisterForm(NewPasswordForm, IdentityForm):
    def account(self) -> dict[str, Any]:
        return {field: self.cleaned_data[field] for field in ("username", "name", "password")}


class ArrivalForm(IdentityForm):
    """Makes an account that has single sign-on in place of a password."""

    def __init__(self, data: Any, identity: Identity) -> None:
        super().__init__(data)
        self.identity = identity
        self.fields["name"].initial = identity.name
        self.fields["username"].initial = identity.handle
        self.fields["username"].help_text = _("Your teachers see it. Letters, digits and . _ - @, with no spaces.")

    def account(self) -> dict[str, Any]:
        return {**self.cleaned_data, "identity": self.identity}


def new_account_form(data: Any, arrival: Identity | None) -> RegisterForm | ArrivalForm:
    return ArrivalForm(data, arrival) if arrival else RegisterForm(data)


class CurrentPasswordForm(forms.Form):
    """For a change that would let a passer-by at an unlocked screen keep the account."""

    current = _password_field(_("Current password"), "current-password")

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request.POST or None, **kwargs)
        self.request, self.user, self.address = request, signed_in(request), address_of(request)
        if not self.user.has_usable_password():
            del self.fields["current"]

    def clean(self) -> None:
        """With no password to ask for, a recent sign-in is the proof."""
        if "current" not in self.fields and not has_signed_in_since(self.request, timezone.now() - SIGN_IN_IS_RECENT):
            raise forms.ValidationError(_("To show that it is you, sign out and in again, then come straight back."))

    def clean_current(self) -> None:
        throttle.check_password_try(self.user.username, self.address)
        if not self.user.check_password(self.cleaned_data["current"]):
            throttle.note_wrong_password(self.user.username, self.address)
            raise forms.ValidationError(_("That is not your current password."))


class ChangePasswordForm(CurrentPasswordForm, NewPasswordForm):
    field_order = ["current"]
    user: User


class AddressForm(CurrentPasswordForm):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    field_order = ["email"]


class ForgottenForm(forms.Form):
    account = forms.CharField(label=_("Username or e-mail address"), max_length=254, widget=forms.TextInput(AS_TYPED))


def _code_field(label: Any, **attributes: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", **attributes})
    return forms.CharField(label=label, max_length=30, widget=widget)


class NewSecondFactorForm(CurrentPasswordForm):
    code = _code_field(_("Code that the app shows"))
    field_order = ["code"]

    def __init__(self, *args: Any, secret: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.secret = secret

    def clean_code(self) -> int:
        if step := second_factor.step_of(self.secret, self.cleaned_data["code"]):
            return step
        raise forms.ValidationError(_("That code is not right. Check the phone's clock, and try the next one."))


class SecondFactorForm(forms.Form):
    code = _code_field(_("Code from your app, or a recovery code"), autofocus=True)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_code(self) -> None:
        second_factor.spend_code(self.user, self.cleaned_data["code"])


class SiteSettingsForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["self_registration"]
