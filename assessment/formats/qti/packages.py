"""Find the QTI documents in a zip archive or a Common Cartridge."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from assessment.formats.archives import Archive
from assessment.formats.bank import Bank, FormatError
from assessment.formats.qti.documents import Gatherer, Setting
from assessment.formats.safe_xml import XmlReader
from eduadapt.tables import problem

QTI_ROOTS = ("questestinterop", "assessmentItem")
LOOKS_LIKE_QTI = re.compile(rb"<(\w+:)?(questestinterop|assessmentItem|assessmentTest)\b")
TOP = 8192


def read_qti(root: Element) -> Bank:
    gatherer = Gatherer()
    if root.tag == "questestinterop":
        gatherer.add_version1([(root, Setting())])
    else:
        gatherer.add_version2(root, Setting(), [])
    return gatherer.bank


def read_qti_package(archive: Archive) -> Bank:
    package, gatherer = Package(archive), Gatherer(archive)
    documents = package.documents()
    quizzes = [
        (root, Setting(posixpath.dirname(path))) for path, root in documents.items() if root.tag == "questestinterop"
    ]
    gatherer.add_version1(quizzes)
    items = {path: root for path, root in documents.items() if root.tag == "assessmentItem"}
    for path, test in documents.items():
        if test.tag == "assessmentTest":
            for address, instructions in _references(test, []):
                found = archive.find(address, folder=posixpath.dirname(path))
                if found is None:
                    package.absent.append(address)
                elif found in items:
                    setting = Setting(posixpath.dirname(found), topics=(test.get("title", ""),))
                    gatherer.add_version2(items.pop(found), setting, instructions)
    for path, root in items.items():
        gatherer.add_version2(root, Setting(posixpath.dirname(path)), [])
    # A manifest may spell a name otherwise than the file that was read all the same.
    read = set(map(_spelling, documents.keys() - package.listed))
    for name, address in {_spelling(each): each for each in package.absent}.items():
        if name not in read:
            gatherer.bank.skip(address, _("The archive lists this file, but does not hold it."))
    if not documents and not package.absent:
        raise FormatError(_("The archive holds no questions in QTI 1.2 or 2.1. Unpack any other kind of file first."))
    return gatherer.bank


class Package:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.xml, self.paths = archive, XmlReader(), set(archive.paths)
        self.listed: list[str] = []
        self.absent: list[str] = []
        for path in archive.paths:
            if posixpath.basename(path).lower() == "imsmanifest.xml":
                self._read_manifest(path)

    def _read_manifest(self, path: str) -> None:
        for resource in self._parse(path).iter("resource"):
            addresses = [each.get("href") for each in (resource, *resource.findall("file")) if each.get("href")]
            if resource.get("type", "").startswith("imsqti") and addresses:
                address = unquote(addresses[0] or "")
                if found := self.archive.find(address, folder=posixpath.dirname(path)):
                    self.listed.append(found)
                else:
                    self.absent.append(address)

    def _parse(self, path: str) -> Element:
        content = self.archive.read(path)
        try:
            return self.xml.parse(content)
        except FormatError as error:
            raise FormatError(problem(path, str(error))) from error

    def documents(self) -> dict[str, Element]:
        """By path: those that the manifest lists, in its order, and then any others."""
        found: dict[str, Element] = {}
        listed = set(self.listed)
        for path in dict.fromkeys([*self.listed, *sorted(self.paths)]):
            if path in found or not path.lower().endswith((".xml", ".qti")):
                continue
            # A Canvas course holds each quiz twice. The Common Cartridge copy lacks most types of question.
            top, quiz = posixpath.split(posixpath.dirname(path))
            full_copy = posixpath.join(top, "non_cc_assessments", f"{quiz}.xml.qti")
            if full_copy in self.paths and posixpath.basename(path) != "assessment_meta.xml":
                root = self._parse(full_copy)
                if root.find(".//section/*") is not None:
                    found[full_copy] = root
                    continue
            if path in listed or LOOKS_LIKE_QTI.search(self.archive.read(path)[:TOP].replace(b"\0", b"")):
                root = self._parse(path)
                if root.tag in (*QTI_ROOTS, "assessmentTest"):
                    found[path] = root
        return found


def _references(part: Element, instructions: list[Element]) -> Iterator[tuple[str, list[Element]]]:
    """The addresses of a test's items, each with what its sections tell the student."""
    own = [each for each in part.findall("rubricBlock") if "candidate" in each.get("view", "")]
    for child in part:
        if child.tag == "assessmentItemRef":
            yield unquote(child.get("href", "")), instructions + own
        elif child.tag in ("testPart", "assessmentSection"):
            yield from _references(child, instructions + own)


def _spelling(path: str) -> str:
    return re.sub(r"[\W_]", "", posixpath.basename(path).casefold())
