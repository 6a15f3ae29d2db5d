"""Read a zip archive that anyone may have made. Nothing is unpacked to disk."""

import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from assessment.formats.bank import FormatError
from eduadapt import limits
from eduadapt.tables import quoted, zips

OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
ENCRYPTED = 0x1


class Archive:
    def __init__(self, content: bytes) -> None:
        with _faults_refused():
            self._zip = zips.open_zip(content)
        self._entries: dict[str, zipfile.ZipInfo] = {}
        self._by_name: dict[str, list[str]] = {}
        for entry in self._zip.infolist():
            self._admit(entry)

    def _admit(self, entry: zipfile.ZipInfo) -> None:
        path = entry.filename.replace("\\", "/")
        if OUTSIDE.search(path):
            raise FormatError(_("The archive holds a file outside its own folder: %(path)s.") % {"path": quoted(path)})
        if entry.flag_bits & ENCRYPTED or entry.compress_type not in zips.METHODS:
            raise FormatError(_("The archive has a password or unusual compression. Make it again as a plain zip."))
        if not path.endswith("/") and "__MACOSX/" not in path:
            path = posixpath.normpath(path)
            self._entries[path] = entry
            self._by_name.setdefault(_folded(posixpath.basename(path)), []).append(path)

    @property
    def paths(self) -> list[str]:
        return list(self._entries)

    def read(self, path: str) -> bytes:
        entry = self._entries[path]
        with _faults_refused(), self._zip.open(entry) as file:
            # No more than the size that it stated, whatever it really holds.
            return file.read(entry.file_size)

    def find(self, address: str, *, folder: str = "") -> str | None:
        """The file at this address from the folder or the top, or else the only one whose path ends so."""
        address = posixpath.normpath(address.replace("\\", "/").lstrip("/"))
        for path in (posixpath.normpath(posixpath.join(folder, address)), address, f"web_resources/{address}"):
            if path in self._entries:
                return path
        ending = "/" + _folded(address).replace("../", "")
        namesakes = self._by_name.get(posixpath.basename(ending), [])
        found = [path for path in namesakes if f"/{_folded(path)}".endswith(ending)]
        return found[0] if len(found) == 1 else None


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


@contextmanager
def _faults_refused() -> Iterator[None]:
    try:
        yield
    except zips.TooManyFilesError as error:
        message = _("The archive holds more than %(limit)d files.")
        raise FormatError(message % {"limit": limits.MAX_ARCHIVE_FILES}) from error
    except zips.UnpacksTooLargeError as error:
        message = _("The archive unpacks to more than %(limit)d MB. Export fewer quizzes at a time.")
        raise FormatError(message % {"limit": limits.MAX_UNPACKED_BYTES // limits.MEGABYTE}) from error
    except zips.DAMAGE as error:
        raise FormatError(_("The archive is cut off or damaged. Export or download it again.")) from error
