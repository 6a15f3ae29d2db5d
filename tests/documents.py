"""One short text, saved in each format."""

import io
import textwrap
import zipfile

import docx
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

TITLE = "Why the sea rises"
PARAGRAPHS = [
    "Twice a day the sea climbs the beach and then draws back. The moon is the main cause, because its gravity "
    "pulls hardest on the water that lies nearest to it, and the café on the pier knows it.",
    "The sun pulls as well, but it is much further away. When the sun and the moon stand in a line, their pulls add "
    "up, and the tide runs higher than at any other time of the month.",
]
BODY = "\n\n".join(PARAGRAPHS)
PLAIN = f"{TITLE}\n\n" + "\n\n".join(textwrap.fill(each, 70) for each in PARAGRAPHS)
MARKDOWN = f"---\nauthor: nobody\n---\n# {TITLE}\n\n{BODY.replace('gravity', '**[gravity](https://example.org)**')}\n"
HTML = (
    f"<!doctype html><html><head><title>{TITLE} | Sea school</title><script>track()</script></head><body>"
    f"<nav><a href='/'>Home</a> <a href='/shop'>Shop</a></nav><article><h1>{TITLE}</h1>"
    f"<p>{PARAGRAPHS[0].replace('moon', '<em>moon</em>')}</p><img src='https://example.org/tide.png'>"
    f"<p>{PARAGRAPHS[1]}</p></article><footer>Cookie settings</footer></body></html>"
)
PDF_LINES = [TITLE, *(line for each in PARAGRAPHS for line in textwrap.wrap(each, 75)), "1"]


def pdf(*pages, password=None):
    """Each page is a list of lines."""
    writer = PdfWriter()
    about = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica", "/Encoding": "/WinAnsiEncoding"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in about.items()})
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = ContentStream(None, writer)
        stream.set_data(
            f"BT /F 11 Tf 14 TL 50 800 Td {' '.join(f'({each}) Tj T*' for each in lines)} ET".encode("cp1252")
        )
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading(TITLE)
    document.add_paragraph(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def bookmarks(*addresses):
    links = "".join(f'<DT><A HREF="{each}" ADD_DATE="1" TAGS="sea,moon">Saved &amp; kept</A>\n' for each in addresses)
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n<DT><H3>Folder</H3>\n<DL><p>\n{links}</DL></DL>".encode()
