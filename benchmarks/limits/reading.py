"""Documents, links and ontologies."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from benchmarks.limits.cases import Cases, Site, file, numbered, parsers_hanging, time_passing, url, zipped
from eduadapt import limits
from feedback.queries.batches import READ_FEW, READ_MANY
from feedback.queries.ontologies import READ_ONTOLOGY
from feedback.services.documents import add_texts
from feedback.services.libraries import course_library
from feedback.services.reading_lists import create_list
from feedback.texts.plain import from_plain

case = Cases()

SKOS = "@prefix : <https://concepts.invalid/> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
HUNDRED = ", ".join(f":b{number}" for number in range(100))


class Pages(BaseHTTPRequestHandler):
    """/large and /slow, and /N, which arrives after N redirects."""

    def do_GET(self) -> None:
        redirects = int(self.path[1:]) if self.path[1:].isdecimal() else 0
        self.send_response(302 if redirects else 200)
        self.send_header("Location", f"/{redirects - 1}")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(b"a" * (limits.MAX_PAGE_BYTES + 1 if self.path == "/large" else 1))
            for _ in range(limits.MAX_FETCH_SECONDS + 1 if self.path == "/slow" else 0):
                time.sleep(1)
                self.wfile.write(b"a")

    def log_message(self, *arguments: object) -> None:
        pass


def _add(site: Site, way: str, **sent: object) -> None:
    site.post(url("feedback:add", course_library(site.course)), {"way": way, **sent})


def _add_file(site: Site, name: str, content: str | bytes) -> None:
    _add(site, "files", files=file(name, content))
    site.work(READ_FEW, READ_MANY)


def _fetch(site: Site, path: str) -> None:
    """From a server of this case's own, which is the only address that then counts as public."""
    server = HTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with mock.patch("feedback.texts.fetching.is_public", "127.0.0.1".__eq__):
        _add(site, "links", links=f"http://127.0.0.1:{server.server_port}/{path}")
        site.work(READ_FEW, READ_MANY)


def _ontology(site: Site, name: str, content: str | bytes) -> None:
    site.upload(url("feedback:ontologies", course_library(site.course)), name, content)
    site.work(READ_ONTOLOGY)


@case("MAX_DOCUMENT_LENGTH", "longer than {} characters", cheap=True)
def long_document(site: Site) -> None:
    _add(site, "paste", text="a" * (limits.MAX_DOCUMENT_LENGTH + 1))


@case("MAX_DOCUMENT_TAGS", "at most {} tags", cheap=True)
def many_tags(site: Site) -> None:
    _add(site, "paste", text="Some words.", tags=numbered("tag #,", limits.MAX_DOCUMENT_TAGS + 1))


@case("MAX_BATCH_DOCUMENTS", "after {} documents")
def many_documents(site: Site) -> None:
    _add_file(site, "texts.jsonl", numbered('{"text": "This is text number #."}\n', limits.MAX_BATCH_DOCUMENTS + 1))


@case("MAX_BATCH_SECONDS", f"or {limits.MAX_BATCH_SECONDS // 60} minutes")
def slow_batch(site: Site) -> None:
    with time_passing("feedback.tasks.batches", "monotonic", limits.MAX_BATCH_SECONDS + 1):
        _add_file(site, "text.txt", "Some words.")


@case("MAX_READING_SECONDS", "more than {} seconds")
def slow_document(site: Site) -> None:
    with parsers_hanging():
        _add_file(site, "page.html", "<p>Some words.</p>")


@case("MAX_READING_MEMORY", "or {} MB of memory")
def swelling_document(site: Site) -> None:
    # The parser takes some hundred bytes for each element.
    _add_file(site, "page.html", "<html><body>" + "<p>a" * (limits.MAX_READING_MEMORY // 100))


@case("MAX_UNPACKED_BYTES", "unpacks to more than {} MB")
def swelling_archive(site: Site) -> None:
    _add_file(site, "texts.zip", zipped({"text.txt": bytes(limits.MAX_UNPACKED_BYTES + 1)}))


@case("MAX_LISTED_TEXTS", "at most {} texts")
def long_list(site: Site) -> None:
    texts = [from_plain(f"This is text number {number}.") for number in range(limits.MAX_LISTED_TEXTS + 1)]
    added = [document.pk for document, _is_new in add_texts(course_library(site.course), texts)]
    site.post(url("feedback:change_list", create_list(site.course, "List")), {"texts": added})


@case("MAX_BATCH_LINKS", "Add at most {} links", cheap=True)
def many_links(site: Site) -> None:
    _add(site, "links", links=numbered("https://pages.invalid/#\n", limits.MAX_BATCH_LINKS + 1))


@case("MAX_SORTED_LINKS", "Paste at most {} links")
def many_links_to_sort(site: Site) -> None:
    links = numbered("https://pages.invalid/#\n", limits.MAX_SORTED_LINKS + 1)
    site.become_student()
    site.post(url("feedback:links", course_library(site.course)), {"links": links})


@case("MAX_ADDRESS_LENGTH", "longer than {} characters", cheap=True)
def long_address(site: Site) -> None:
    _add(site, "paste", text="Words.", address="https://pages.invalid/".ljust(limits.MAX_ADDRESS_LENGTH + 1, "a"))


@case("MAX_PAGE_BYTES", "larger than {} MB")
def large_page(site: Site) -> None:
    _fetch(site, "large")


@case("MAX_FETCH_SECONDS", "within {} seconds")
def slow_page(site: Site) -> None:
    _fetch(site, "slow")


@case("MAX_REDIRECTS", "more than {} times")
def many_redirects(site: Site) -> None:
    _fetch(site, str(limits.MAX_REDIRECTS + 1))


@case("MAX_ONTOLOGY_BYTES", "larger than {} MB")
def swelling_ontology(site: Site) -> None:
    _ontology(site, "concepts.ttl.gz", gzip.compress(bytes(limits.MAX_ONTOLOGY_BYTES + 1), 1))


@case("MAX_ONTOLOGY_SECONDS", "more than {} seconds")
def slow_ontology(site: Site) -> None:
    with parsers_hanging():
        _ontology(site, "concepts.ttl", SKOS)


@case("MAX_STATEMENTS", "more than {} statements")
def many_statements(site: Site) -> None:
    _ontology(site, "concepts.ttl", SKOS + numbered(f":c# s:broader {HUNDRED} .\n", limits.MAX_STATEMENTS // 100 + 1))


@case("MAX_CONCEPTS", "more than {} concepts")
def many_concepts(site: Site) -> None:
    _ontology(site, "glossary.csv", "Term\n" + numbered("term #\n", limits.MAX_CONCEPTS + 1))


@case("MAX_RELATIONS", "or {} relations")
def many_relations(site: Site) -> None:
    concepts = numbered(f':c# a s:Concept; s:prefLabel "c #"; s:broader {HUNDRED} .\n', limits.MAX_RELATIONS // 100 + 1)
    _ontology(site, "concepts.ttl", SKOS + numbered(':b# a s:Concept; s:prefLabel "b #" .\n', 100) + concepts)
