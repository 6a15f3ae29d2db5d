"""Bytes to text."""

import io
import re
from itertools import islice

from charset_normalizer import CharsetMatch, from_bytes

WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
# What spreadsheet programs save as plain "CSV". Where two read equally well, the earlier wins.
LATIN_ENCODINGS = ["cp1252", "cp1250", "cp1254", "cp1257", "mac_roman", "cp850"]
OTHER_ENCODINGS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"]
WORDS_SAMPLED = 1000

ACCENTS_BY_LANGUAGE = [
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúüªº", "áàâãçéêíóôõúªº", "àèéìòùíïóúç", "åäöæøéü", "áðéíóúýþæö"),
    *("ąćęłńóśźż", "áäčďéěíĺľňóôŕřšťúůýž", "áéíóöőúüű", "čćđšž", "ăâîşţ", "çğıi̇öşüâ", "ąčęėįšųūž", "āčēģīķļņšūž"),
]


def decode(content: bytes) -> str | None:
    """The text in a file of any usual encoding, or None if it holds none."""
    if b"\0" in content:
        match = from_bytes(content, cp_isolation=WIDE_ENCODINGS).best()
        return None if match is None else str(match)
    # A table is mostly digits, among which charset-normalizer overlooks a few accented names.
    lines = (line for line in io.BytesIO(content) if not line.isascii())
    words = (word[0] for line in lines for word in re.finditer(rb'[^\s,;"]+', line))
    sample = b" ".join(islice((word for word in words if not word.isascii() and len(word) < 1000), WORDS_SAMPLED))
    matches = from_bytes(sample, cp_isolation=["utf_8", *LATIN_ENCODINGS, *OTHER_ENCODINGS], threshold=10)
    try:
        return content.decode(min(matches, key=_oddness).encoding)
    except ValueError:
        return None


def _oddness(match: CharsetMatch) -> tuple[int, int]:
    """The words that no one language could spell. charset-normalizer's own order turns Søren into Sřren."""
    if "utf_8" in match.could_be_from_charset:
        return -1, 0
    order = [LATIN_ENCODINGS.index(name) for name in match.could_be_from_charset if name in LATIN_ENCODINGS]
    words = re.split(r"[\s!-@\[-`{-~‘’“”„«»–—…€°]+|(?<![^\W\d])[£§±×÷½¼¾](?![^\W\d])", str(match))
    odd = sum(not _is_spelt_well(word, latin=bool(order)) for word in words if not word.isascii())
    return odd, min(order, default=len(LATIN_ENCODINGS))


def _is_spelt_well(word: str, *, latin: bool) -> bool:
    accents = {letter for letter in word.lower() if not letter.isascii()}
    has_plain_letters = re.search("[A-Za-z]", word) is not None
    if not word.isalpha() or not (word.isupper() or word[1:] == word[1:].lower() or word.startswith(("Mc", "Mac"))):
        return False
    if not latin:
        return not has_plain_letters
    # The ending of Petrović, seen through the wrong code page.
    if word.lower().endswith("iæ"):
        return False
    return (has_plain_letters or len(word) == 1) and any(accents <= set(known) for known in ACCENTS_BY_LANGUAGE)
