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
UNDESCRIBED = re.compile(rf"!\[\s*\]\({REFERENCE.pattern}")
# What may come before the root element is a declaration or a comment, never another element.
FIRST_ELEMENT = re.compile(rb"<!--.*?-->|<([A-Za-z][\w:]*)", re.DOTALL)


def _extension(content: bytes) -> str | None:
    if known := filetype.guess_extension(content):
        return "png" if known == "apng" else str(known)
    return "svg" if next(filter(None, FIRST_ELEMENT.findall(content[:4096])), None) == b"svg" else None


def media_name(content: bytes) -> str | None:
    """Return None unless it is a picture or recording that browsers can show."""
    extension = _extension(content)
    return f"{hashlib.sha256(content).hexdigest()[:32]}.{extension}" if extension in CONTENT_TYPES else None


def undescribed_pictures(text: str) -> set[str]:
    return {name for name in UNDESCRIBED.findall(text) if not is_recording(name)}


def is_recording(name: str) -> bool:
    return not CONTENT_TYPES.get(name.rpartition(".")[2], "image/").startswith("image/")
