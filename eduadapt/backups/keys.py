"""The site's secret key, without which open anonymous questionnaires and sign-in codes do not work."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.utils.crypto import salted_hmac

from eduadapt.backups.archive import Manifest
from eduadapt.home import KEY_FILE, secret_key
from eduadapt.settings.environment import env


def digest_of(key: str) -> str:
    return salted_hmac("backup", "key", secret=key, algorithm="sha256").hexdigest()


def given_key() -> str | None:
    """An administrator who sets the key keeps it, so we write it nowhere."""
    return env.get("EDUADAPT_SECRET_KEY") or None


def key_to_install(manifest: Manifest) -> str | None:
    """None if the site has the backup's key already. Refuses if it cannot be given it."""
    path = settings.EDUADAPT_HOME / KEY_FILE
    present = given_key() or (path.exists() and secret_key(settings.EDUADAPT_HOME))
    if present and digest_of(present) == manifest.key_digest:
        return None
    if manifest.key and not given_key():
        return manifest.key
    remedy = (
        "Unset EDUADAPT_SECRET_KEY, or set it to the key in the backup's eduadapt.json."
        if manifest.key
        else f"Set EDUADAPT_SECRET_KEY to that key, or copy the old site's {KEY_FILE} to {path}."
    )
    raise CommandError(
        f"The backup's site had another secret key. {remedy} To go on with a new key, add --without-key:"
        " printed and two-factor codes then stop working, and open anonymous questionnaires stay locked."
    )


@contextmanager
def installing(key: str) -> Iterator[None]:
    """Undone by an error. An earlier key is kept beside the new one, since earlier backups may need it."""
    path = settings.EDUADAPT_HOME / KEY_FILE
    with ExitStack() as undo:
        if path.exists():
            earlier = path.replace(path.with_suffix(f".{digest_of(secret_key(path.parent))[:8]}"))
            undo.callback(earlier.replace, path)
        undo.callback(path.unlink, missing_ok=True)
        secret_key(path.parent, key)
        yield
        undo.pop_all()
