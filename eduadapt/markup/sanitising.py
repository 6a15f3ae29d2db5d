"""The last step of all rendering: only what is listed here reaches a page."""

import re

import nh3
from django.utils.safestring import SafeString

from eduadapt.markup import maths
from eduadapt.markup.media import EMBEDDED_IMAGE, SERVED, STORED

HTML_TAGS = """a audio b blockquote br caption code dd div dl dt em hr i img li mark ol p pre rp rt ruby s strong sub
    sup table tbody td tfoot th thead tr u ul video"""
MATHML_TAGS = """math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd
    mtext mtr munder munderover mmultiscripts mprescripts ms"""
MATHML_ATTRIBUTES = """accent accentunder display displaystyle fence form largeop linethickness lspace mathcolor
    mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy width"""
LENGTHS = {"linethickness", "lspace", "maxsize", "minsize", "rspace", "width"}
SMALL_LENGTH = re.compile(r"0|-?0?\.\d+em|\d(\.\d+)?(em|ex|cm)|\d\d?(\.\d+)?(pt|px|mm)")
ALIGNMENTS = {"left": "text-start", "center": "text-center", "right": "text-end"}


def _kept_value(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if EMBEDDED_IMAGE.match(value) or SERVED.fullmatch(value) or STORED.fullmatch(value) else None
    if attribute == "href" and value.strip().lower().startswith(("data:", "media:")):
        return None
    # A formula must not push the rest of the page out of sight.
    return None if attribute in LENGTHS and not SMALL_LENGTH.fullmatch(value) else value


CLEANER = nh3.Cleaner(
    tags={*HTML_TAGS.split(), *MATHML_TAGS.split()},
    clean_content_tags={"script", "style", "annotation", "annotation-xml"},
    attributes={
        "*": set(),
        "a": {"href", "title"},
        "img": {"src", "alt"},
        "ol": {"start", "type"},
        **{tag: {"src", "controls", "preload", "aria-label"} for tag in ("audio", "video")},
        **{tag: {"colspan", "rowspan", "scope"} for tag in ("td", "th")},
        **{tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML_TAGS.split()},
    },
    tag_attribute_values={"pre": {"tabindex": {"0"}}, "div": {"tabindex": {"0"}}},
    allowed_classes={
        "div": {"table-responsive"},
        "img": {"img-fluid"},
        "table": {"table", "table-sm", "table-bordered", "w-auto"},
        **{tag: set(ALIGNMENTS.values()) for tag in ("td", "th")},
        **dict.fromkeys(("mrow", "mtd"), maths.CLASSES),
    },
    attribute_filter=_kept_value,
    url_schemes={"http", "https", "mailto", "data", "media"},
)


def sanitise(html: str) -> SafeString:
    # A wide formula scrolls sideways on a phone, so it has to take the keyboard's focus.
    return SafeString(CLEANER.clean(html).replace('<math display="block">', '<math display="block" tabindex="0">'))
