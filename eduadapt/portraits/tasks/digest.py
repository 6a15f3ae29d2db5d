"""Mail the digests that are due. It runs nightly, so a Monday that is missed is made up for."""

from collections import Counter
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt.accounts.letters import letter
from eduadapt.accounts.services.addresses import trusted_address
from eduadapt.courses.models import Enrolment
from eduadapt.jobs.running import JobError, Run
from eduadapt.portraits.models import Digest
from eduadapt.portraits.queries.digest import stop_token
from eduadapt.portraits.services.digest import put_back, take_news


def send_digests(run: Run) -> None:
    """News counts as told before it is sent, so that a crash in between loses a mail and never repeats one."""
    refused = 0
    for digest in Digest.objects.filter(due_on__lte=timezone.localdate()).select_related("user"):
        if not (address := trusted_address(digest.user)):
            continue
        # Opened first, so that a server which is down takes no news with it.
        with get_connection() as server:
            with run.publishing():
                news = take_news(digest)
            try:
                server.send_messages([_mail(digest, address, news)] if news else [])
            except (SMTPRecipientsRefused, SMTPResponseException):
                put_back(digest, news)
                refused += 1
    if refused:
        raise JobError(
            _("Digests that the mail server refused: %(count)d. They go again tomorrow.") % {"count": refused}
        )


def _mail(digest: Digest, address: str, news: list[Enrolment]) -> EmailMessage:
    counts = sorted(Counter(each.course for each in news).items(), key=lambda pair: pair[0].title)
    stop = settings.SITE_URL + reverse("portraits:stop_digest", args=[stop_token(digest)])
    message = letter(address, "portraits/digest/mail.txt", counts=counts, stop=stop)
    message.extra_headers |= {"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    return message
