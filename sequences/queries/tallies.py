"""Read and write the counts of an anonymous questionnaire.

Until its results are final they are encrypted with the site's secret key, which is not in the database. Otherwise
the first student's answers, or the difference between two backups, could be read beside the list of who took part.
"""

import hashlib
import json
import secrets
from base64 import b64decode, b64encode

from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, Signer
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from sequences.models.questionnaires import Tally

# By "item 12" or "scale 3", then by the answer or level as text: how many gave it.
Counts = dict[str, dict[str, int]]

NONCE_BYTES = 16
# Sealed counts grow in steps this large, so that their length does not tell which option was chosen.
PADDING = 8192


def plain(counts: Counts) -> str:
    """Sorted, so that the text is the same in whatever order the answers came."""
    return json.dumps(counts, sort_keys=True)


def sealed(counts: Counts) -> str:
    text, nonce = plain(counts).encode(), secrets.token_bytes(NONCE_BYTES)
    padded = text + b" " * (-len(text) % PADDING)
    return Signer(salt="tally").sign(b64encode(nonce + _masked(padded, nonce)).decode())


def counts_of(tally: Tally) -> Counts:
    text = tally.counts or "{}"
    if not text.startswith("{"):
        try:
            content = b64decode(Signer(salt="tally").unsign(text))
        except BadSignature:
            raise ValidationError(
                _("The answers so far are locked with the site's earlier secret key. An administrator must restore it.")
            ) from None
        text = _masked(content[NONCE_BYTES:], content[:NONCE_BYTES]).decode()
    counts: Counts = json.loads(text)
    return counts


def _masked(content: bytes, nonce: bytes) -> bytes:
    """SHAKE-256 as a stream cipher, with a key that is used once. Masking twice gives the content back."""
    stream = hashlib.shake_256(salted_hmac("tally mask", nonce, algorithm="sha256").digest()).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))
