"""What a machine makes sure of before it serves pages or runs jobs."""

import logging
import time
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.utils.crypto import salted_hmac

from eduadapt.jobs.models import Installation
from eduadapt.logs import describe

logger = logging.getLogger(__name__)

# The first machine leaves this file in the media, and the others look for it.
MARKER = "shared-by-eduadapt"
RETRY_SECONDS = 2


def may_have_peers() -> bool:
    return connection.vendor != "sqlite" or bool(settings.REDIS_URL)


def join_site() -> None:
    """Refuse to work beside machines that have another key or other media."""
    _try_media()
    if not may_have_peers():
        return
    with transaction.atomic():
        site, is_first = Installation.objects.get_or_create(pk=1, defaults={"key_digest": _key_digest()})
        if is_first:
            _mark_media()
    if site.key_digest != _key_digest():
        raise ImproperlyConfigured(
            "This machine's secret key is not the site's. Give every machine the same EDUADAPT_SECRET_KEY. "
            "If you mean to change the key, run `eduadapt accept_settings`."
        )
    if not default_storage.exists(MARKER):
        raise ImproperlyConfigured(
            "This machine does not see the site's media. Mount the shared folder, and check EDUADAPT_MEDIA or "
            "EDUADAPT_STORAGE. If you mean to start with other media, run `eduadapt accept_settings`."
        )


def join_site_when_ready() -> None:
    """For a worker, which may start before its database, or before `serve` has made the tables."""
    told = ""
    while may_have_peers():
        try:
            return join_site()
        except DatabaseError as error:
            if told != (told := describe(error)):
                logger.warning("Waiting for the database. Check DATABASE_URL, and start `eduadapt serve`. %s", told)
        finally:
            connection.close()
        time.sleep(RETRY_SECONDS)


def accept_settings() -> None:
    _try_media()
    _mark_media()
    Installation.objects.update_or_create(pk=1, defaults={"key_digest": _key_digest()})


def _try_media() -> None:
    try:
        default_storage.delete(default_storage.save(f"trial-{uuid4()}", ContentFile(b"")))
    except Exception as error:  # Each backend has errors of its own.
        raise ImproperlyConfigured(
            f"Cannot write media ({describe(error)}). Let this user write to {settings.MEDIA_ROOT}, "
            "or check EDUADAPT_MEDIA, EDUADAPT_STORAGE and EDUADAPT_STORAGE_OPTIONS."
        ) from error


def _mark_media() -> None:
    if not default_storage.exists(MARKER):
        default_storage.save(MARKER, ContentFile(b"Each machine of the site looks for this file when it starts.\n"))


def _key_digest() -> str:
    try:
        return salted_hmac("installation", "", algorithm="sha256").hexdigest()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep a key in EDUADAPT_HOME: {error.strerror}. Set EDUADAPT_SECRET_KEY, or another folder."
        ) from error
