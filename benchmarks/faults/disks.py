"""Two ways to leave a site no room to write."""

import errno
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.site.servers import Site

MEGABYTES = 256
# Less than SQLite's smallest write, and enough to leave the first part of an upload behind.
LIMIT_BYTES = 4096


@contextmanager
def private_folder(*, as_small_disk: bool) -> Iterator[Path]:
    """As a small disk it is a tmpfs of its own, where mounting is allowed."""
    with tempfile.TemporaryDirectory(prefix="eduadapt-faults-") as name:
        if as_small_disk:
            with suppress(FileNotFoundError):
                subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", name], capture_output=True)
        try:
            yield Path(name)
        finally:
            if Path(name).is_mount():
                subprocess.run(["umount", "--lazy", name], check=True)


@contextmanager
def no_room(site: Site, folder: Path) -> Iterator[None]:
    """Fill the site's small disk. Without one, limit the size of the files that `serve` and its children write."""
    with _filled(folder) if folder.is_mount() else _limited(site):
        yield


@contextmanager
def _filled(folder: Path) -> Iterator[None]:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
        try:
            for _ in range(MEGABYTES + 1):
                ballast.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        yield


@contextmanager
def _limited(site: Site) -> Iterator[None]:
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)

    def limit(size: int) -> None:
        for process in site.server.family():
            with suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (size, usual[1]))

    limit(LIMIT_BYTES)
    try:
        yield
    finally:
        limit(usual[0])
