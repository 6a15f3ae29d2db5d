"""What is printed on a sign-in slip."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt.accounts.models import SignInCode, User
from eduadapt.accounts.services.codes import text_of
from eduadapt.accounts.typed_codes import spaced
from eduadapt.drawing import qr_code
from eduadapt.serving.addresses import shareable_url


@dataclass(frozen=True)
class Slip:
    user: User
    code: str
    link: str
    code_page: str
    expires_at: datetime
    group: str

    def qr(self) -> str:
        return qr_code(self.link, title=_("QR code that signs in %(name)s") % {"name": self.user})


def slip_for(request: HttpRequest, code: SignInCode, group: str = "") -> Slip:
    text = text_of(code)
    return Slip(
        user=code.user,
        code=spaced(text),
        link=shareable_url(request, reverse("courses:welcome", args=[text])),
        code_page=shareable_url(request, reverse("courses:code")),
        expires_at=code.expires_at,
        group=group,
    )
