"""Opening a zip that anyone may have made, be it a workbook or a package of questions."""

import io
import zipfile
import zlib

from eduadapt import limits

ZIP_SIGNATURE = b"PK\x03\x04"
ENTRY_SIGNATURE = b"PK\x01\x02"
# Python cannot bound what the other methods unpack.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What `zipfile` raises when an archive is cut off or damaged.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class TooManyFilesError(Exception):
    pass


class UnpacksTooLargeError(Exception):
    pass


def open_zip(content: bytes) -> zipfile.ZipFile:
    """Raises one of the two errors above, or one of `DAMAGE`."""
    # Counted before opening, which costs memory for each entry.
    if content.count(ENTRY_SIGNATURE) > limits.MAX_ARCHIVE_FILES:
        raise TooManyFilesError
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        raise UnpacksTooLargeError
    return archive
