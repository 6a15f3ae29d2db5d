"""Parse XML that anyone may have written."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser
from django.utils.translation import gettext as _

from assessment.formats.bank import FormatError
from eduadapt import limits


class XmlReader:
    """Counts what it parses, so that the files of one archive share the limits. Tags lose their namespaces."""

    def __init__(self) -> None:
        self.bytes = self.elements = 0

    def parse(self, content: bytes) -> Element:
        self.bytes += len(content)
        if self.bytes > limits.MAX_XML_BYTES:
            message = _("The file holds more than %(limit)d MB of XML. Export fewer questions at a time.")
            raise FormatError(message % {"limit": limits.MAX_XML_BYTES // limits.MEGABYTE})
        parser = _Parser(target=_Builder(self), forbid_dtd=True)
        try:
            parser.feed(content.lstrip())
            root: Element = parser.close()
        except DefusedXmlException as error:
            raise FormatError(_("The XML declares entities of its own, which are not safe to read.")) from error
        except ParseError as error:
            message = _("The XML is cut off or damaged (%(fault)s). Export or download it again.")
            raise FormatError(message % {"fault": error}) from error
        except (LookupError, ValueError) as error:
            raise FormatError(_("The XML's character encoding cannot be read. Save it as UTF-8.")) from error
        return root


class _Parser(DefusedXMLParser):
    def defused_start_doctype_decl(self, name: str, sysid: Any, pubid: Any, has_internal_subset: bool) -> None:
        # QTI 1.2 files often name their DTD, which is never fetched. Declarations in the file could multiply its size.
        if has_internal_subset:
            super().defused_start_doctype_decl(name, sysid, pubid, has_internal_subset)


class _Builder:
    def __init__(self, reader: XmlReader) -> None:
        self._reader, self._tree, self._depth = reader, TreeBuilder(), 0
        self._local_names: dict[str, str] = {}
        self.data, self.close = self._tree.data, self._tree.close

    def start_ns(self, prefix: str, address: str) -> None:
        # The parser repeats the address in every tag.
        if len(address) > limits.MAX_XML_NAMESPACE_LENGTH:
            message = _("An XML namespace has more than %(limit)d characters.")
            raise FormatError(message % {"limit": limits.MAX_XML_NAMESPACE_LENGTH})

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._reader.elements += 1
        if self._reader.elements > limits.MAX_XML_ELEMENTS:
            message = _("The file holds more than %(limit)d XML elements. Export fewer questions at a time.")
            raise FormatError(message % {"limit": limits.MAX_XML_ELEMENTS})
        if self._depth > limits.MAX_XML_DEPTH:
            raise FormatError(_("The XML is nested more than %(limit)d deep.") % {"limit": limits.MAX_XML_DEPTH})
        if tag not in self._local_names:
            self._local_names[tag] = tag.rpartition("}")[2]
        self._tree.start(self._local_names[tag], attributes)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._tree.end(self._local_names[tag])
