from typing import Any, cast
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _
from lti_tool.models import LtiRegistration, LtiUser

from eduadapt.accounts.models import User
from eduadapt.courses.forms.courses import CourseForm
from eduadapt.courses.models import Activity
from eduadapt.lti.claims import MOODLE_PATHS, Message, is_moodle, is_private_enough

ADDRESSES = ("auth_url", "token_url", "keyset_url")
CANVAS_PATHS = ("/api/lti/authorize_redirect", "/login/oauth2/token", "/api/lti/security/jwks")
# Every school that Instructure hosts has one of these issuers.
CANVAS_HOSTS = {
    f"https://canvas.{stage}instructure.com": f"https://sso.{stage}canvaslms.com" for stage in ("", "beta.", "test.")
}


def _address(label: Any) -> forms.URLField:
    return forms.URLField(label=label, required=False, max_length=200, assume_scheme="https")


class PlatformForm(forms.ModelForm):
    deployments = forms.CharField(
        label=_("Deployment IDs"),
        widget=forms.Textarea({"rows": 2}),
        help_text=_("One on each line. Canvas makes a new one each time that the app is installed."),
    )
    auth_url = _address(_("Authentication request URL"))
    token_url = _address(_("Access token URL"))
    keyset_url = _address(_("Public keyset URL"))
    is_moodle = forms.BooleanField(label=_("It is a Moodle"), required=False)
    has_moved = forms.BooleanField(label=_("It is the same platform, at a new address"), required=False)

    class Meta:
        model = LtiRegistration
        fields = ["name", "issuer", "has_moved", "client_id", "deployments", "is_moodle", *ADDRESSES, "is_active"]
        labels = {"issuer": _("Platform ID (issuer)"), "is_active": _("Switched on")}
        help_texts = {
            "name": _("What your teachers call it."),
            "issuer": _("A Moodle's own address, or https://canvas.instructure.com for Canvas."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["is_moodle"].help_text = _("For Moodle, and for Canvas in the cloud, leave the next three empty.")
        if self.instance.pk:
            allowed = self.instance.deployments.active().values_list("deployment_id", flat=True)
            self.initial["deployments"] = "\n".join(allowed)
            self.initial["is_moodle"] = is_moodle(self.instance)
        if not LtiUser.objects.filter(registration=self.instance.pk).exists():
            del self.fields["has_moved"]

    def clean_issuer(self) -> str:
        """An issuer is compared letter by letter, and neither Moodle's nor Canvas's ends in a slash."""
        issuer: str = self.cleaned_data["issuer"]
        return issuer.rstrip("/") if self["is_moodle"].data or issuer.rstrip("/") in CANVAS_HOSTS else issuer

    def clean_deployments(self) -> list[str]:
        ids: list[str] = self.cleaned_data["deployments"].replace(",", " ").split()
        if any(len(each) > 255 for each in ids):
            raise forms.ValidationError(_("A deployment ID has at most 255 characters."))
        return ids

    def clean(self) -> None:
        super().clean()
        data, issuer = self.cleaned_data, self.cleaned_data.get("issuer", "")
        # Every Moodle numbers its people and courses from 1.
        if issuer and issuer != self.instance.issuer and data.get("has_moved") is False:
            words = _("If it is another platform, add it by itself, or their people would open each other's accounts.")
            self.add_error("has_moved", words)
        host, paths = (issuer, MOODLE_PATHS) if data["is_moodle"] else (CANVAS_HOSTS.get(issuer), CANVAS_PATHS)
        for name, path in zip(ADDRESSES, paths, strict=True):
            if name in self.errors:
                continue
            data[name] = data[name] or (host and host + path)
            if not data[name]:
                self.add_error(name, _("Copy this address from the platform."))
            elif not is_private_enough(data[name]) or not urlsplit(data[name]).hostname:
                self.add_error(name, _("The platform's addresses must begin with https://."))


class LinkForm(forms.Form):
    course = forms.ChoiceField(label=_("Which course should it open?"), required=False)
    time_zone = CourseForm.base_fields["time_zone"]

    def __init__(self, *args: Any, teacher: User, message: Message, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        taught = teacher.courses_taught.order_by("title")
        self._taught = {f"{how}:{each.pk}": each for each in taught for how in ("use", "copy")}
        cast(forms.ChoiceField, self.fields["course"]).choices = [
            ("", _("A new, empty course")),
            *((f"use:{each.pk}", _("My course “%(title)s”") % {"title": each}) for each in taught),
            *(
                (f"copy:{each.pk}", _("A copy of “%(title)s”, without its students") % {"title": each})
                for each in taught
            ),
        ]
        self.fields["time_zone"].label = _("Time zone of a new course")
        self.fields["time_zone"].widget.attrs["data-browser-zone"] = not self.is_bound
        # A link that names work was copied with last term's course on the platform.
        work = Activity.objects.filter(course__in=taught).order_by("created_at")
        named = work.filter(lineage=message.lineage).last() if message.lineage else None
        self.initial = {"time_zone": "UTC", "course": f"copy:{named.course_id}" if named else ""}

    @property
    def choice(self) -> dict[str, Any]:
        course: str = self.cleaned_data["course"]
        zone = self.cleaned_data["time_zone"]
        return {"chosen": self._taught.get(course), "copy": course.startswith("copy:"), "time_zone": zone}
