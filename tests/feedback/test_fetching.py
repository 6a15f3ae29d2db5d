import gzip
import socket
import ssl
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.core.files.uploadedfile import SimpleUploadedFile

from eduadapt import limits
from eduadapt.jobs.running import run_waiting_jobs
from feedback.models import Document, Rating
from feedback.queries.batches import READ_FEW, READ_MANY
from feedback.services.libraries import course_library
from feedback.tasks import batches
from feedback.texts import fetching
from feedback.texts.problems import Problem, UnreadableError
from tests.documents import BODY, HTML, PLAIN, TITLE, bookmarks
from tests.reading import url

PAGES = {
    "/page": (
        200,
        {"Content-Type": "text/html; charset=utf-8", "Content-Encoding": "gzip"},
        gzip.compress(HTML.encode()),
    ),
    "/plain": (200, {"Content-Type": "text/plain; charset=latin-1"}, PLAIN.encode("latin-1")),
    "/moved": (302, {"Location": "/plain"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/inside": (302, {"Location": "http://intranet.test/"}, b""),
    "/to-file": (302, {"Location": "file:///notes.txt"}, b""),
    "/members": (403, {}, b""),
    "/broken": (500, {}, b""),
    "/cut": (200, {"Content-Length": "500"}, b"half"),
    "/large": (200, {}, b"a" * 5001),
    "/swells": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 5001)),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = (200, {}, b"") if self.path == "/drip" else PAGES.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)
            for _ in range(500 * (self.path == "/drip")):
                self.wfile.write(b"a")
                time.sleep(0.02)

    def log_message(self, *args):
        pass


def resolve(monkeypatch, names):
    """Replace the resolver. Return the names that it is asked for."""
    asked = []

    def answer(host, port, **options):
        asked.append(host)
        if host not in names:
            raise socket.gaierror
        return [(socket.AF_INET6 if ":" in each else socket.AF_INET, 1, 6, "", (each, port)) for each in names[host]]

    monkeypatch.setattr(fetching.socket, "getaddrinfo", answer)
    return asked


def allow_connections(monkeypatch, *places):
    """Fail the test, before it happens, on a connection to anywhere else."""
    connect = socket.socket.connect
    monkeypatch.setattr(
        socket.socket,
        "connect",
        lambda self, place: connect(self, place) if place in places else pytest.fail(str(place)),
    )


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def site(server, monkeypatch):
    """The address of our own server on loopback, which alone passes for public."""
    is_public = fetching.is_public
    monkeypatch.setattr(fetching, "is_public", lambda address: address == "127.0.0.1" or is_public(address))
    resolve(monkeypatch, {"site.test": ["127.0.0.1"], "intranet.test": ["10.0.0.5"]})
    allow_connections(monkeypatch, server.server_address)
    return f"http://site.test:{server.server_port}"


def problem_of(address):
    with pytest.raises(UnreadableError) as raised:
        fetching.fetch(address)
    return raised.value.problem


def test_a_name_with_any_address_that_is_not_public_is_never_connected_to(monkeypatch):
    allow_connections(monkeypatch)
    inside = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.7 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1"
    wrapped = "fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    for address in f"{inside} {wrapped}".split():
        resolve(monkeypatch, {"site.test": ["93.184.216.34", address]})
        assert problem_of("https://site.test/") == Problem.NOT_PUBLIC, address
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"]))


def test_the_address_that_was_checked_is_the_one_connected_to_whatever_proxy_is_set(site, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, "http://proxy.test:3128")
    asked = resolve(monkeypatch, {"site.test": ["127.0.0.1"]})
    assert fetching.fetch(f"{site}/page").content == HTML.encode()
    assert asked == ["site.test"]


def test_each_way_that_a_link_fails_has_its_own_problem(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 5000)
    expected = {
        "/inside": Problem.NOT_PUBLIC,
        "/to-file": Problem.BAD_ADDRESS,
        "/loop": Problem.TOO_MANY_REDIRECTS,
        "/nothing": Problem.GONE,
        "/members": Problem.REFUSED,
        "/broken": Problem.SITE_FAULT,
        "/cut": Problem.UNREACHABLE,
        "/large": Problem.PAGE_TOO_LARGE,
        "/swells": Problem.PAGE_TOO_LARGE,
    }
    assert {path: problem_of(site + path) for path in expected} == expected
    assert problem_of("http://unknown.test/") == Problem.UNREACHABLE


def test_https_needs_a_trusted_certificate_for_that_name(server, site, monkeypatch, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=site.test")
    now, day = datetime.now(UTC), timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName("site.test")]), critical=False)
    (file := tmp_path / "site.pem").write_bytes(
        certificate.sign(key, SHA256()).public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    monkeypatch.setattr(server, "get_request", lambda: (context.wrap_socket(server.socket.accept()[0], True), None))
    resolve(monkeypatch, {"site.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    address = f"{site.replace('http', 'https')}/page"
    assert problem_of(address) == Problem.BAD_CERTIFICATE
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    assert fetching.fetch(address).content == HTML.encode()
    assert problem_of(address.replace("site.test", "other.test")) == Problem.BAD_CERTIFICATE


def test_a_server_that_drips_is_cut_off(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FETCH_SECONDS", 0.2)
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 400)
    assert problem_of(f"{site}/drip") == Problem.TOO_SLOW


def work():
    run_waiting_jobs(READ_FEW)
    run_waiting_jobs(READ_MANY)


def test_bookmarks_are_fetched_past_a_dead_link_and_duplicates_are_recognised(
    site, client, teacher, course, monkeypatch
):
    monkeypatch.setattr(batches, "LINKS_PER_TURN", 2)
    client.force_login(teacher)
    add = url("add", course_library(course))
    file = SimpleUploadedFile("bookmarks.html", bookmarks(f"{site}/nothing", f"{site}/page", f"{site}/moved"))
    report = client.post(add, {"way": "files", "files": file}).url
    work()
    document = Document.objects.get()
    assert (document.title, document.text, document.address) == (TITLE, BODY, f"{site}/page")
    assert [tag.name for tag in document.tags.all()] == ["moon", "sea"]
    page = client.get(report).text
    assert all(each in page for each in ("1 document added", "1 was already here", "The link is dead"))
    again = client.post(add, {"way": "links", "links": f"{site}/page#top"}, follow=True)
    assert "1 was already here" in again.text


def test_the_bookmarklet_rates_with_one_click_and_never_by_opening_a_link(site, client, student):
    client.force_login(student)
    assert f"{url('rate_page')}?address=" in client.get(url("rate_page")).text
    chosen = {"address": f"{site}/plain", "stars": 4}
    assert "Too hard" in client.get(url("rate_page"), chosen).text
    work()
    assert not Document.objects.exists()
    client.post(url("rate_page"), chosen)
    work()
    rating = Rating.objects.get()
    assert (rating.stars, rating.document.text, rating.document.library.owner) == (4, BODY, student.learner)
    assert client.get(url("rate_page"), chosen).url.startswith(url("document", rating.document))


def test_the_rating_of_a_page_behind_a_sign_in_waits_for_its_pasted_text(site, client, student):
    client.force_login(student)
    report = client.post(url("rate_page"), {"address": f"{site}/members", "stars": 5}).url
    work()
    assert "Your rating is kept" in client.get(report).text
    client.post(url("add", student.learner.shelf), {"way": "paste", "text": PLAIN, "address": f"{site}/members"})
    assert (Rating.objects.get().stars, Rating.objects.get().document.title) == (5, TITLE)
