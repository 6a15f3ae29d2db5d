"""Mail in plain text. Only jobs send it, so no page waits for the mail server."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string


def letter(to: str, template: str, **context: object) -> EmailMessage:
    """The template's first line is the subject. Its links begin with `site`, which no visitor can influence."""
    subject, body = render_to_string(template, {"site": settings.SITE_URL, **context}).strip().split("\n", 1)
    return EmailMessage(subject, body.strip() + "\n", to=[to], headers={"Auto-Submitted": "auto-generated"})
