"""Send the links of `services.addresses`. Each job's subject is the id of an address."""

from smtplib import SMTPRecipientsRefused

from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from eduadapt.accounts.letters import letter
from eduadapt.accounts.services.addresses import ResetTokens, addresses, confirmation_token
from eduadapt.jobs.running import JobError, Run


def send_confirmation(run: Run) -> None:
    for address in addresses(pk=run.subject, verified=False):
        token = confirmation_token(address)
        _send(letter(address.email, "accounts/mail/confirm.txt", owner=address.user, token=token))


def send_reset(run: Run) -> None:
    for address in addresses(pk=run.subject, verified=True):
        # An account with no password is the provider's to open and to shut.
        token = address.user.has_usable_password() and ResetTokens().make_token(address.user)
        _send(letter(address.email, "accounts/mail/reset.txt", owner=address.user, token=token))


def _send(message: EmailMessage) -> None:
    try:
        message.send()
    except SMTPRecipientsRefused as refusal:
        # Its text names the address, which stays out of the log. A code under 500 asks for another try.
        [(code, _words)] = refusal.recipients.values()
        failure = JobError if code >= 500 else OSError
        raise failure(_("The mail server refused the address, with code %(code)d.") % {"code": code}) from None
