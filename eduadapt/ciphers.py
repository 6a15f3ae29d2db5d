from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def cipher(purpose: str) -> Fernet:
    """Keyed by the site's secret key, so that the database alone does not reveal what it locks."""
    return Fernet(urlsafe_b64encode(salted_hmac(purpose, "key", algorithm="sha256").digest()))
