"""Pictures and recordings in text. Only our own load: any other would tell its host who is reading."""

import re
from html import escape

STORED = re.compile(r"media:([0-9a-f]{32}\.([a-z0-9]{3,4}))")
SERVED = re.compile(r"/media/[0-9a-f]{32}\.[a-z0-9]{3,4}")
EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);")
PLAYERS = {**dict.fromkeys(("mp3", "m4a", "ogg", "wav", "flac"), "audio"), "mp4": "video", "webm": "video"}


def media_html(address: str, words: str) -> str:
    """A picture, a player or, for what is kept elsewhere, a link. `words` are plain text that describes it."""
    words = escape(words)
    if stored := STORED.fullmatch(address):
        address = f"/media/{stored[1]}"
        if player := PLAYERS.get(stored[2]):
            label = f' aria-label="{words}"' if words else ""
            return f'<{player} controls preload="none" src="{address}"{label}></{player}>'
    elif not EMBEDDED_IMAGE.match(address):
        return f'<a href="{escape(address)}">{words or escape(address)}</a>' if address else words
    return f'<img class="img-fluid" src="{escape(address)}" alt="{words}">'
