"""Usernames for accounts that a roster makes."""

from collections import Counter
from collections.abc import Iterable

from django.utils.text import slugify

from eduadapt.accounts.models import User

# Letters that Unicode does not take apart into a plain letter and an accent.
PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def username_stem(name: str) -> str:
    words = (slugify(name.casefold().translate(PLAIN_LETTERS)) or "student").split("-")
    return ".".join(words[:1] + words[1:][-1:])[:40]


class UsernameMaker:
    """Gives "ana.novak", then "ana.novak2", with one query however many are made."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken = {*reserved, *User.objects.values_list("username", flat=True)}
        self._tried: Counter[str] = Counter()

    def make(self, name: str) -> str:
        stem = username = username_stem(name)
        while username in self._taken:
            self._tried[stem] += 1
            username = f"{stem}{self._tried[stem] + 1}"
        self._taken.add(username)
        return username
