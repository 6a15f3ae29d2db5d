"""From an uploaded file to a `Bank` whose every question can be stored, shown and marked."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import PurePath

from django.utils.translation import gettext as _

from assessment.formats.aiken import read_aiken
from assessment.formats.archives import Archive
from assessment.formats.bank import Bank, FormatError
from assessment.formats.checking import checked
from assessment.formats.gift import read_gift
from assessment.formats.moodle import read_moodle
from assessment.formats.qti import QTI_ROOTS, read_qti, read_qti_package
from assessment.formats.safe_xml import XmlReader
from assessment.formats.spreadsheet import read_spreadsheet
from eduadapt import limits
from eduadapt.tables.reading import CONTROL_CHARACTERS, OTHER_FORMATS
from eduadapt.tables.text import decode
from eduadapt.tables.workbooks import SIGNATURES
from eduadapt.tables.zips import ZIP_SIGNATURE

WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
# A GIFT question may start with a tag too.
XML = re.compile(r"\s*+<(\?xml|!DOCTYPE(?! html)|(\w+:)?(quiz|questestinterop|assessmentItem|qti-assessment-item)\b)")
AIKEN_KEY = re.compile(r"^[ \t]*+ANSWER[ \t]*+:", re.MULTILINE | re.IGNORECASE)
# What only GIFT has: a title, a category, a format, or a list of answers in braces.
GIFT = re.compile(r"^[ \t]*+(?:::|\$CATEGORY:|\[(?:html|markdown|moodle|plain)\])|\{\s*+[=~#]", re.MULTILINE)
# A formula may hold these too.
GIFT_TRUTH_OR_ESSAY = re.compile(r"\{\s*+(T|F|TRUE|FALSE|)\s*+[#}]")
TABLE_HEADING = re.compile(r'(^|[,;\t|])[ "]*+question( text)?[ "]*+[,;\t|]', re.MULTILINE | re.IGNORECASE)
TOP = 1000


def read_questions(content: bytes, filename: str) -> Bank:
    """Go by the content, and by the name only where that leaves doubt. Raises `FormatError`."""
    if len(content) > limits.MAX_UPLOAD_BYTES:
        message = _("The file is larger than %(limit)d MB. Split it into smaller files.")
        raise FormatError(message % {"limit": limits.MAX_UPLOAD_BYTES // limits.MEGABYTE})
    bank = _read(content, filename)
    if not bank.questions and not bank.skipped:
        raise FormatError(_("The file holds no questions."))
    return checked(bank)


def _read(content: bytes, filename: str) -> Bank:
    if content.startswith(ZIP_SIGNATURE):
        archive = Archive(content)
        if WORKBOOK_PARTS.isdisjoint(archive.paths):
            return read_qti_package(archive)
    if content.startswith(SIGNATURES):
        return read_spreadsheet(content, filename)
    if not content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and CONTROL_CHARACTERS.search(
        content[:TOP].decode("latin-1")
    ):
        raise _unknown()
    text, extension = decode(content) if content else "", PurePath(filename).suffix.lower()
    if text is None:
        raise _unknown()
    if not text.strip():
        raise FormatError(_("The file is empty."))
    if XML.match(text) or (extension in (".xml", ".qti") and text.lstrip().startswith("<")):
        del text
        return _read_xml(content)
    if OTHER_FORMATS.match(text) and extension != ".gift":
        raise _unknown()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    signs_of_gift, is_table = len(GIFT.findall(text)), extension in (".csv", ".tsv")
    if is_table and TABLE_HEADING.search(text[:TOP]):
        return read_spreadsheet(content, filename)
    if len(AIKEN_KEY.findall(text)) > signs_of_gift:
        return read_aiken(text)
    if not signs_of_gift and (is_table or TABLE_HEADING.search(text[:TOP])):
        return read_spreadsheet(content, filename)
    if signs_of_gift or extension == ".gift" or GIFT_TRUTH_OR_ESSAY.search(text):
        return read_gift(text)
    raise _unknown()


def _read_xml(content: bytes) -> Bank:
    root = XmlReader().parse(content)
    if root.tag == "quiz":
        return read_moodle(root)
    if root.tag in QTI_ROOTS:
        return read_qti(root)
    raise _unknown()


def _unknown() -> FormatError:
    return FormatError(
        _("This is not a file of questions. Use GIFT, Aiken, Moodle XML, QTI 1.2 or 2.1, or the spreadsheet template.")
    )
