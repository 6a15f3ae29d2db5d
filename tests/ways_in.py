"""A real mail server on loopback, and an authenticator app."""

import re
import time
from base64 import b32decode
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from eduadapt.accounts.services import second_factor
from tests.ports import free_port

SITE = "https://learn.example.org"
KEY = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"


class Mailbox(list):
    refusal = ""
    hangs_up = False

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.hangs_up:
            server.transport.close()
        return "250 OK"

    def link(self):
        """The path of the first link in the latest mail, which must lead to the site."""
        return re.search(rf"^{SITE}(/\S+)", self[-1].get_content(), re.MULTILINE)[1]


@pytest.fixture
def inbox(settings):
    received = Mailbox()
    server = Controller(received, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    server.start()
    settings.HAS_MAIL, settings.SITE_URL = True, SITE
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    yield received
    server.stop()


def trust(user, email=None):
    EmailAddress.objects.create(user=user, email=email or f"{user.username}@example.org", verified=True)


def app_code(key=KEY, seconds_ahead=0):
    return TOTP(b32decode(key.replace(" ", "")), 6, SHA1(), 30).generate(time.time() + seconds_ahead).decode()


def protect(user):
    second_factor.turn_on(user, KEY, used_step=0)


def signed_in_id(client):
    return int(client.session.get("_auth_user_id", 0)) or None
