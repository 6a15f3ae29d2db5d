from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import SiteSettings, User
from eduadapt.accounts.services import throttle

# Phones would otherwise capitalise and "correct" what is typed.
AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}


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


class ChangePasswordForm(NewPasswordForm):
    current = _password_field(_("Current password"), "current-password")
    field_order = ["current"]
    user: User

    def __init__(self, *args: Any, user: User, address: str, **kwargs: Any) -> None:
        super().__init__(*args, user=user, **kwargs)
        self.address = address
        if not user.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        throttle.check_password_try(self.user.username, self.address)
        if not self.user.check_password(self.cleaned_data["current"]):
            throttle.note_wrong_password(self.user.username, self.address)
            raise forms.ValidationError(_("That is not your current password."))


class SiteSettingsForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["self_registration"]
