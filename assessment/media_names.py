"""Pictures and recordings are named by their content. Text refers to one as `media:NAME`."""

import hashlib
import re

import filetype

CONTENT_TYPES = {
    **{"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp", "svg": "image/svg+xml"},
    **{"mp3": "audio/mpeg", "m4a": "audio/mp4", "ogg": "audio/ogg", "wav": "audio/wav", "flac": "audio/flac"},
    **{"mp4": "video/mp4", "webm": "video/webm"},
}
REFERENCE = re.compile(r"media:([0-9a-f]{32}\.[a-z0-9]{3,4})")


def media_name(content: bytes) -> str | None:
    """Return None unless it is a picture or recording that browsers can show."""
    extension = filetype.guess_extension(content) or ("svg" if b"<svg" in content[:4096] else None)
    return f"{hashlib.sha256(content).hexdigest()[:32]}.{extension}" if extension in CONTENT_TYPES else None


def is_recording(name: str) -> bool:
    return not CONTENT_TYPES.get(name.rpartition(".")[2], "image/").startswith("image/")
