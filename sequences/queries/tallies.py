"""Read and write the counts of an anonymous questionnaire.

Until its results are final they are encrypted with the site's secret key, which is not in the database. Otherwise
the first student's answers, or the difference between two backups, could be read beside the list of who took part.
"""

import json

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from eduadapt.ciphers import OtherKeyError, cipher, unlock
from sequences.models.questionnaires import Tally

# By "item 12" or "scale 3", then by the answer or level as text: how many gave it.
Counts = dict[str, dict[str, int]]

# Sealed counts grow in steps this large, so that their length does not tell which option was chosen.
PADDING = 8192


def plain(counts: Counts) -> str:
    """Sorted, so that the text is the same in whatever order the answers came."""
    return json.dumps(counts, sort_keys=True)


def sealed(counts: Counts) -> str:
    text = plain(counts).encode()
    # A token shows its time in the clear, so it is given none.
    return cipher("tally").encrypt_at_time(text + b" " * (-len(text) % PADDING), 0).decode()


def counts_of(tally: Tally) -> Counts:
    text = tally.counts or "{}"
    if not text.startswith("{"):
        try:
            text = unlock("tally", text)
        except OtherKeyError:
            raise ValidationError(
                _("The answers so far are locked with the site's earlier secret key. An administrator must restore it.")
            ) from None
    counts: Counts = json.loads(text)
    return counts
