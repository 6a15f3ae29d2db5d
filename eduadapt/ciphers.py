"""Keyed by the site's secret key, so that the database alone does not reveal what is locked."""

from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING

from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


class OtherKeyError(Exception):
    """It was locked before the site's secret key changed."""


def cipher(purpose: str) -> "Fernet":
    # It takes 6 MB, and few requests need it.
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac(purpose, "key", algorithm="sha256").digest()))


def unlock(purpose: str, locked: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return cipher(purpose).decrypt(locked).decode()
    except InvalidToken:
        raise OtherKeyError from None
