"""What imported HTML says that our text does not, where a question may depend on it."""

import re

from django.utils.translation import gettext as _

COLOUR = re.compile(r"""(?:color\s*+:|\bcolor=["']?|background\s*+:)\s*+(#[0-9a-f]{3,8}|rgba?\([^()]*+\)|[a-z]++)""")
TAG = re.compile(r"<[a-z][^<>]*+>")
VIVID_NAMES = {"red", "green", "blue", "yellow", "orange", "purple", "lime", "magenta", "fuchsia", "cyan", "aqua"}
# Between the strongest and the weakest of red, green and blue. Pasted text is full of near-greys that mean nothing.
VIVID_SPREAD = 90
LANGUAGES = re.compile(r"""class=["']multilang|\{mlang\s""")


def losses_of(html: str) -> list[str]:
    html, losses = html.lower(), []
    if any(_is_vivid(colour) for tag in TAG.findall(html) for colour in COLOUR.findall(tag)):
        losses.append(_("Its colours were left out. Check that it does not refer to them."))
    if LANGUAGES.search(html):
        losses.append(_("It is written in several languages, and students will see them all. Delete the others."))
    return losses


def _is_vivid(colour: str) -> bool:
    if colour.startswith("#"):
        digits = colour[1:] if len(colour) > 6 else "".join(digit * 2 for digit in colour[1:])
        channels = list(bytes.fromhex(digits[:6]))
    else:
        channels = [int(each) for each in re.findall(r"([0-9]{1,3})[0-9.]*+", colour)[:3]]
    return max(channels) - min(channels) > VIVID_SPREAD if channels else colour in VIVID_NAMES
