"""Fetch a page from the public web, and from nowhere else.

`http.client` is handed a socket that is already connected to an address that was checked. So a name cannot resolve
differently a second time, no redirect is followed unseen, and no proxy setting is ever read.
"""

import http.client
import ipaddress
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from eduadapt import limits
from feedback.texts.addresses import PORTS, clean_address
from feedback.texts.problems import Problem, UnreadableError

HEADERS = {"User-Agent": "EduAdapt (a reading list)", "Accept": "text/html, */*;q=0.8", "Accept-Encoding": "gzip"}
REDIRECTS = (301, 302, 303, 307, 308)
CONNECT_SECONDS = 5
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
NAT64 = ipaddress.ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Page:
    media_type: str
    charset: str
    content: bytes


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in NAT64:
            return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
        # These carry an IPv4 address inside them, or are not routed on the internet.
        if ip not in GLOBAL_UNICAST or ip.sixtofour or ip.teredo:
            return False
    return ip.is_global and not ip.is_multicast


def fetch(address: str) -> Page:
    deadline = time.monotonic() + limits.MAX_FETCH_SECONDS
    try:
        for _ in range(limits.MAX_REDIRECTS + 1):
            address = clean_address(address)
            with _get(address, deadline) as response:
                if response.status not in REDIRECTS or not (location := response.getheader("Location")):
                    about = response.headers
                    return Page(about.get_content_type(), about.get_content_charset(""), _body(response))
            # Headers arrive as Latin-1, and sites send UTF-8.
            address = urljoin(address, location.encode("latin-1").decode(errors="replace"))
    except ssl.SSLCertVerificationError as error:
        raise UnreadableError(Problem.BAD_CERTIFICATE) from error
    except (OSError, http.client.HTTPException, zlib.error, ValueError) as error:
        raise UnreadableError(Problem.TOO_SLOW if time.monotonic() >= deadline else Problem.UNREACHABLE) from error
    raise UnreadableError(Problem.TOO_MANY_REDIRECTS)


@contextmanager
def _get(address: str, deadline: float) -> Iterator[http.client.HTTPResponse]:
    parts = urlsplit(address)
    host, port = parts.hostname or "", parts.port or PORTS[parts.scheme]
    with _connect(host, port, deadline) as plain, closing(http.client.HTTPConnection(host, port)) as connection:
        # A timeout holds for one read only, so a server that drips bytes has its socket shut instead.
        timer = threading.Timer(deadline - time.monotonic(), _shut, [plain])
        timer.start()
        try:
            connection.sock = plain.dup()
            connection.sock.settimeout(limits.MAX_FETCH_SECONDS)
            if parts.scheme == "https":
                connection.sock = ssl.create_default_context().wrap_socket(connection.sock, server_hostname=host)
            path = f"{parts.path}?{parts.query}" if parts.query else parts.path
            connection.request("GET", path, headers=HEADERS | {"Host": parts.netloc})
            with connection.getresponse() as response:
                yield response
            # A page that was cut short can look complete.
            if time.monotonic() >= deadline:
                raise TimeoutError
        finally:
            timer.cancel()


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    if not all(is_public(str(place[0])) for *_, place in found):
        raise UnreadableError(Problem.NOT_PUBLIC)
    for family, *_, place in found:
        if (left := deadline - time.monotonic()) > 0:
            with suppress(OSError), socket.socket(family) as attempt:
                attempt.settimeout(min(left, CONNECT_SECONDS))
                attempt.connect(place)
                return attempt.dup()
    raise ConnectionError


def _shut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _body(response: http.client.HTTPResponse) -> bytes:
    if response.status in (404, 410):
        raise UnreadableError(Problem.GONE)
    if response.status != 200:
        raise UnreadableError(Problem.REFUSED if 400 <= response.status < 500 else Problem.SITE_FAULT)
    most = limits.MAX_PAGE_BYTES
    if (response.length or 0) > most or len(content := response.read(most + 1)) > most:
        raise UnreadableError(Problem.PAGE_TOO_LARGE)
    if response.length:
        raise http.client.IncompleteRead(content)
    if response.getheader("Content-Encoding", "").lower() == "gzip":
        content = zlib.decompressobj(wbits=31).decompress(content, most + 1)
    if len(content) > most:
        raise UnreadableError(Problem.PAGE_TOO_LARGE)
    return content
