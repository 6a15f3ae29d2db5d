"""The data folder. It is made on first use, so that commands which only read files leave no trace."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

KEY_FILE = "secret-key"


def make_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key(home: Path, if_none: str = "") -> str:
    """The site's own key. Of processes that race to make it, one wins and all read the winner's."""
    path = home / KEY_FILE
    if not path.exists():
        make_home(home)
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(if_none or secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Unlike a rename, a link never replaces a file.
            os.link(draft.name, path)
    return path.read_text().strip()
