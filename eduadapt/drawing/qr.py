"""QR codes, for links that a class scans from a screen or a sheet of paper."""

import segno
from django.utils.safestring import SafeString

from eduadapt.drawing.svg import picture

SIZE = 200


def qr_code(text: str, *, title: str) -> SafeString:
    """Black on its own white margin. CSS may give `.qr-code` any width."""
    # Any mask scans, and trying all eight takes most of the time of a page of slips.
    code = segno.make_qr(text, error="m", mask=2)
    # The text is encoded, never written out, so this markup holds nothing of the user's.
    modules = SafeString(code.svg_inline(light="#fff", omitsize=True, svgclass=None, lineclass=None))
    return picture(title, modules, class_="qr-code", width=SIZE, height=SIZE, viewBox=f"0 0 {SIZE} {SIZE}")
