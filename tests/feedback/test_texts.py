import gzip
import io
import json
from contextlib import closing

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from eduadapt import limits
from feedback.texts.addresses import address_key, clean_address
from feedback.texts.plain import fingerprint, from_plain
from feedback.texts.problems import Problem, UnreadableError
from feedback.texts.reading import Reader
from tests.documents import BODY, HTML, MARKDOWN, PDF_LINES, PLAIN, TITLE, bookmarks, pdf, word, zipped

LINE = json.dumps({"id": 7, "title": TITLE, "text": BODY})


@pytest.fixture(scope="module")
def read():
    with closing(Reader("cp1252")) as reader:
        yield lambda name, content: list(reader.read(name, content))


def test_every_format_gives_the_same_title_and_paragraphs(read):
    files = {
        "a.txt": PLAIN.encode() + b"\0",
        "windows.TXT": PLAIN.replace("\n", "\r\n").encode("cp1252"),
        "notepad.txt": PLAIN.encode("utf-16"),
        "a.md": MARKDOWN.replace("# ", "#\xa0").encode("utf-8-sig"),
        "a.html": HTML.encode(),
        "old.htm": HTML.replace("<head>", "<head><meta charset=windows-1250>").encode("cp1250"),
        "a.pdf": pdf(PDF_LINES),
        "no-copying.pdf": pdf(PDF_LINES, password=""),
        "printed.pdf": pdf([*PDF_LINES[:-1], "1/4/27, 3:15 PM Sea school", "https://example.org/sea 1/1"]),
        "misnamed.txt": pdf(PDF_LINES),
        "a.docx": word(),
        "a.jsonl": LINE.encode(),
        "a.jsonl.gz": gzip.compress(f"\n{LINE}\r\n".encode()),
        "a.zip": zipped({"week 1/": "", "week 1/a.md": MARKDOWN, "__MACOSX/._a.md": "x", ".DS_Store": "x"}),
    }
    found = {
        name: [each.problem or (each.text.title, each.text.body) for each in read(name, files[name])] for name in files
    }
    assert found == {name: [(TITLE, BODY)] for name in files}


def test_each_bad_file_in_an_archive_is_named_and_the_rest_is_read(read):
    bad = {
        "scan.pdf": (pdf([], []), Problem.SCANNED),
        "stamped-scan.pdf": (pdf(*[["Scanned by a phone"]] * 3), Problem.SCANNED),
        "locked.pdf": (pdf(PDF_LINES, password="secret"), Problem.ENCRYPTED),
        "cut.pdf": (pdf(PDF_LINES)[:90], Problem.DAMAGED),
        "empty.html": ("<html><body><script>app()</script></body></html>", Problem.EMPTY),
        "empty.txt": (" \n", Problem.EMPTY),
        "old.doc": (b"\xd0\xcf\x11\xe0 and more", Problem.OLD_WORD),
        "photo.png": (b"\x89PNG", Problem.UNKNOWN_FORMAT),
        "binary.txt": (b"ab\0\1\2cd", Problem.UNKNOWN_FORMAT),
        "inner.zip": (zipped({"a.txt": PLAIN}), Problem.NESTED_ARCHIVE),
        "book.txt": ("word " * limits.MAX_DOCUMENT_LENGTH, Problem.TOO_LONG),
    }
    entries = read("all.zip", zipped({name: content for name, (content, _) in bad.items()} | {"good.txt": PLAIN}))
    assert {each.name: each.problem for each in entries} == {name: why for name, (_, why) in bad.items()} | {
        "good.txt": ""
    }


def test_a_bad_line_is_named_by_its_number(read):
    entries = read(
        "a.jsonl", f'{LINE}\n\n{{"text": \n[1]\n{{"text": 5}}\n{{"ID": "x", "Text": "Rain falls."}}'.encode()
    )
    assert [each.name for each in entries if each.problem == Problem.BAD_LINE] == [
        "a.jsonl:3",
        "a.jsonl:4",
        "a.jsonl:5",
    ]
    assert [each.text.title for each in entries if each.text] == [TITLE, "x"]


def test_what_unpacks_past_the_limit_or_is_cut_off_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert read("a.txt.gz", gzip.compress(b"a" * 1001))[0].problem == Problem.ARCHIVE_TOO_LARGE
    assert read("a.zip", zipped({"a.txt": "a" * 1001}))[0].problem == Problem.ARCHIVE_TOO_LARGE
    assert read("a.txt.gz", gzip.compress(PLAIN.encode())[:40])[0].problem == Problem.DAMAGED
    assert read("a.zip", zipped({"a.txt": PLAIN})[:40])[0].problem == Problem.DAMAGED


def test_a_file_that_takes_too_long_fails_alone(monkeypatch):
    with closing(Reader("cp1252")) as reader:
        with monkeypatch.context() as patch:
            patch.setattr(limits, "MAX_READING_SECONDS", 0.01)
            assert next(reader.read("a.pdf", pdf(PDF_LINES))).problem == Problem.TOO_COSTLY
        assert next(reader.read("a.pdf", pdf(PDF_LINES))).text.body == BODY


def test_a_pdf_loses_its_running_header_and_line_end_hyphens(read):
    pages = [["The moon pulls on the water and the wa-"], ["ter follows it around the whole of the"], ["earth."]]
    [entry] = read("tides.pdf", pdf(*[[f"Sea school, page {at}", *page] for at, page in enumerate(pages)]))
    assert entry.text.body == "The moon pulls on the water and the water follows it around the whole of the earth."
    assert entry.text.title == "tides"


def test_headings_are_kept_and_scripts_are_not(read):
    [entry] = read("a.md", b"# Top\n\nFirst.\n\n## Next\n\n<script>run()</script>\n\n- one\n- `a < b`")
    assert (entry.text.body, entry.text.headings) == ("First.\n\nNext\n\none\n\na < b", ["Next"])


def test_a_page_is_not_named_after_its_site(read):
    [entry] = read("a.html", HTML.replace(f"<h1>{TITLE}", "<h1>Sea school").encode())
    assert entry.text.title == f"{TITLE} | Sea school"


def test_a_long_bookmarks_file_gives_every_link(read):
    entries = read("bookmarks.html", bookmarks(*(f"https://example.org/{at}" for at in range(400)), "place:recent"))
    assert [each.address for each in entries[:-1]] == [f"https://example.org/{at}" for at in range(400)]
    assert (entries[0].name, entries[0].tags, entries[-1].problem) == (
        "Saved & kept",
        ["sea", "moon"],
        Problem.BAD_ADDRESS,
    )


def test_the_fingerprint_ignores_layout_but_not_words_or_numbers():
    listed = from_plain(f"{TITLE}\n\n{BODY.upper()}\n\n1. Add 2 and 3\n2. Stop", title="Another title").body
    assert fingerprint(listed) == fingerprint(f"{BODY}\n\nAdd 2 and 3\n\nStop")
    assert fingerprint(listed) != fingerprint(f"{BODY}\n\nAdd 2 and 4\n\nStop")


def test_one_page_has_one_key_however_its_link_is_written():
    spellings = ["example.org/sea/", " HTTP://WWW.Example.org:80/sea#top", "https://me:pw@example.org/sea?utm_source=x"]
    assert len({address_key(clean_address(each)) for each in spellings}) == 1
    assert address_key(clean_address("example.org/sea?page=2")) != address_key(clean_address("example.org/sea"))
    assert clean_address("https://münchen.example/é b") == "https://xn--mnchen-3ya.example/%C3%A9%20b"


@pytest.mark.parametrize(
    "typed", ["javascript:alert(1)", "file:///notes.txt", "ftp://example.org", "http://", "http://a:b", "a b"]
)
def test_only_web_links_are_addresses(typed):
    with pytest.raises(UnreadableError):
        clean_address(typed)


@pytest.mark.parametrize("head", ["", "<meta charset=ISO-8859-1>"])
def test_an_old_page_is_read_as_a_browser_reads_it(read, head):
    words = "Señor Muñoz didn’t pay “£5” for the crème."
    [entry] = read("a.html", f"<html><head>{head}</head><body><p>{words}</p></body></html>".encode("cp1252"))
    assert entry.text.body == words


def test_word_keeps_rows_lists_and_text_boxes_and_drops_hidden_text(read):
    document = docx.Document()
    document.add_paragraph("Name the gas.", "List Number").add_run(" Answer: oxygen.").font.hidden = True
    for row, cells in zip(document.add_table(2, 2).rows, [("Gas", "Share"), ("Argon", "1%")], strict=True):
        row.cells[0].text, row.cells[1].text = cells
    box = "<w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent>"
    document.add_paragraph("Beside it.").add_run().element.append(
        parse_xml(
            '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
            f"{nsdecls('w')}>"
            f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        )
    )
    document.save(file := io.BytesIO())
    [entry] = read("a.docx", file.getvalue())
    assert entry.text.body.split("\n\n") == ["Name the gas.", "Gas Share", "Argon 1%", "Beside it.", "In a box."]
