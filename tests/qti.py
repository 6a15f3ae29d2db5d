"""Small QTI files for tests."""

import io
import struct
import zipfile
import zlib
from html import escape


def png(red=200):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, rows = struct.pack(">IIBBBBB", 60, 40, 8, 2, 0, 0, 0), (b"\0" + bytes([red, 60, 60]) * 60) * 40
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return output.getvalue()


def text(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def listing(options, name="r", prompt="", attributes="", label=""):
    """Each option's text is its identifier too."""
    labels = "".join(f'<response_label ident="{each}" {label}>{text(each)}</response_label>' for each in options)
    prompt = prompt and text(prompt)
    return f'<response_lid ident="{name}" {attributes}>{prompt}<render_choice>{labels}</render_choice></response_lid>'


def box(name="r", kind="String"):
    return f'<response_str ident="{name}"><render_fib fibtype="{kind}"><response_label/></render_fib></response_str>'


def equal(value, name="r", tag="varequal", attributes=""):
    return f'<{tag} respident="{name}" {attributes}>{value}</{tag}>'


def rule(tests, score=100, action="Set", feedback=None):
    change = "" if score is None else f'<setvar action="{action}">{score}</setvar>'
    shown = f'<displayfeedback linkrefid="{feedback}"/>' if feedback else ""
    return f"<respcondition><conditionvar>{tests}</conditionvar>{change}{shown}</respcondition>"


def item(kind, stem, responses="", rules="", *, name="Q", feedback=None, **about):
    """A QTI 1.2 item. `kind` is Canvas's name for its type, or None as other tools leave it."""
    about = ({"question_type": f"{kind}_question", "points_possible": 2} if kind else {}) | about
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in about.items()
    )
    said = "".join(f'<itemfeedback ident="{key}">{text(html)}</itemfeedback>' for key, html in (feedback or {}).items())
    return (
        f'<item ident="{name}" title="{name}"><itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>'
        f"<presentation>{text(stem)}{responses}</presentation><resprocessing>{rules}</resprocessing>{said}</item>"
    )


def choice_item(stem="Which is a metal?", **details):
    return item("multiple_choice", stem, listing(["wood", "iron", "glass"]), rule(equal("iron")), **details)


def quiz_xml(*items, title="Materials"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment title="{title}"><section>{"".join(items)}</section></assessment></questestinterop>'
    ).encode()


def picture_quiz():
    """A Canvas export with a picture, a warning and a question that is skipped."""
    stem = '<p>What is this made of?</p><img alt="A red bar" src="$IMS-CC-FILEBASE$/Uploaded%20Media/bar.png?x=1">'
    quiz = quiz_xml(
        choice_item(stem, name="Bar"),
        item("essay", '<p>Describe <img src="gone.png"></p>', box(), name="Describe"),
        item("calculated", "What is [x] + 1?", box(), name="Formula"),
    )
    return zipped({"quiz/quiz.xml": quiz, "web_resources/Uploaded Media/bar.png": png()})


def declared(correct=(), mapping=None, *, name="R", base="identifier", cardinality="single", bounds=""):
    values = "".join(f"<value>{each}</value>" for each in correct)
    entries = "".join(f'<mapEntry mapKey="{key}" mappedValue="{value}"/>' for key, value in (mapping or {}).items())
    return (
        f'<responseDeclaration identifier="{name}" baseType="{base}" cardinality="{cardinality}">'
        f"<correctResponse>{values}</correctResponse>{entries and f'<mapping {bounds}>{entries}</mapping>'}"
        "</responseDeclaration>"
    )


def choices(tag, options):
    return "".join(f'<{tag} identifier="{each}">{each}</{tag}>' for each in options)


def item2(declarations, body, processing="match_correct", *, after="", name="Item"):
    """A QTI 2.1 item. `processing` is a template's name, or rules."""
    inside = f">{processing}" if "<" in processing else f' template="http://www.imsglobal.org/rp/{processing}">'
    return (
        f'<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" title="{name}">{declarations}'
        f'<outcomeDeclaration identifier="SCORE" baseType="float"/><itemBody>{body}</itemBody>'
        f"<responseProcessing{inside}</responseProcessing>{after}</assessmentItem>"
    ).encode()
