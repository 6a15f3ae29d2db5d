"""A unit as its readers see it."""

import re
from dataclasses import dataclass

from django.urls import reverse
from django.utils.safestring import SafeString

from eduadapt.markup import render_markdown
from sequences.models import Unit, UnitFile

PICTURE_ADDRESS = re.compile(r'(<img [^>]*?src=")/media/([0-9a-f]{32}\.[a-z0-9]{3,4})"')


@dataclass(frozen=True)
class UnitPage:
    unit: Unit
    html: SafeString
    attachments: list[UnitFile]


def page_of(unit: Unit) -> UnitPage:
    """Its pictures are fetched through the unit, so that only those who may open it see them."""

    def own_address(found: re.Match[str]) -> str:
        return f'{found[1]}{reverse("sequences:unit_file", args=[unit.pk, found[2]])}"'

    html = SafeString(PICTURE_ADDRESS.sub(own_address, render_markdown(unit.text)))
    return UnitPage(unit, html, [each for each in unit.files.all() if each.filename])
