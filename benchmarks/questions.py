"""Import a simulated bank through the real pages and job, on SQLite, and report time and memory.

    python -m benchmarks.questions [--questions 5000] [--formats gift,moodle,canvas,spreadsheet]

Each format runs in a process of its own, with a new database. Memory is that process's peak, pages and job together.
While the job runs, another connection writes as a student's answer would, and its longest wait is reported.
"""

import argparse
import io
import random
import sqlite3
import subprocess
import sys
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from html import escape

from benchmarks.measuring import new_course, new_site, peak_mb

FILENAMES = {"gift": "bank.gift", "moodle": "bank.xml", "canvas": "bank.zip", "spreadsheet": "bank.csv"}
WORDS = ["angle", "cell", "force", "ratio", "orbit", "acid", "verb", "river", "prime", "energy", "treaty", "graph"]
PER_QUIZ = 100

Written = tuple[str, list[str]]


def simulated(count: int) -> list[Written]:
    """Stems with four options each, of which the first is right."""
    chance = random.Random(1)

    def phrase(length: int) -> str:
        return " ".join([*chance.choices(WORDS, k=length), str(chance.randrange(10**6))])

    return [(f"{phrase(20)} \\(x^2\\)?", [phrase(3) for _ in range(4)]) for _ in range(count)]


def as_html(stem: str) -> str:
    return escape(f"<div><p><strong>Think.</strong> {stem}</p></div>")


def gift(questions: list[Written]) -> bytes:
    return "\n\n".join(
        f"$CATEGORY: Topic {at // PER_QUIZ}\n\n::Q{at}:: {stem} {{={' ~'.join(options)}}}"
        for at, (stem, options) in enumerate(questions)
    ).encode()


def spreadsheet(questions: list[Written]) -> bytes:
    rows = (f"{stem},{','.join(options)},A,Topic {at // PER_QUIZ}" for at, (stem, options) in enumerate(questions))
    return "\n".join(["Question,A,B,C,D,Answer,Topics", *rows]).encode()


def moodle(questions: list[Written]) -> bytes:
    parts = ["<quiz>"]
    for at, (stem, options) in enumerate(questions):
        parts.append(f'<question type="multichoice"><name><text>Q{at}</text></name><single>true</single>')
        parts.append(f'<questiontext format="html"><text>{as_html(stem)}</text></questiontext>')
        for place, option in enumerate(options):
            parts.append(f'<answer fraction="{0 if place else 100}" format="html">')
            parts.append(f"<text>&lt;p&gt;{option}&lt;/p&gt;</text></answer>")
        parts.append("</question>")
    return "".join([*parts, "</quiz>"]).encode()


def canvas(questions: list[Written]) -> bytes:
    def item(at: int, stem: str, options: list[str]) -> str:
        labels = "".join(
            f'<response_label ident="{place}"><material><mattext>{option}</mattext></material></response_label>'
            for place, option in enumerate(options)
        )
        return (
            f'<item ident="i{at}" title="Q{at}"><itemmetadata><qtimetadata><qtimetadatafield>'
            "<fieldlabel>question_type</fieldlabel><fieldentry>multiple_choice_question</fieldentry>"
            "</qtimetadatafield></qtimetadata></itemmetadata>"
            f'<presentation><material><mattext texttype="text/html">{as_html(stem)}</mattext></material>'
            f'<response_lid ident="r"><render_choice>{labels}</render_choice></response_lid></presentation>'
            '<resprocessing><respcondition><conditionvar><varequal respident="r">0</varequal></conditionvar>'
            "<setvar>100</setvar></respcondition></resprocessing></item>"
        )

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for start in range(0, len(questions), PER_QUIZ):
            items = "".join(item(at, *each) for at, each in enumerate(questions[start : start + PER_QUIZ], start))
            quiz = f'<assessment title="Quiz {start}"><section>{items}</section></assessment>'
            archive.writestr(f"q{start}/q{start}.xml", f"<questestinterop>{quiz}</questestinterop>")
    return output.getvalue()


WRITERS = {"gift": gift, "moodle": moodle, "canvas": canvas, "spreadsheet": spreadsheet}


@contextmanager
def another_writer(database: str) -> Iterator[list[float]]:
    waits, ended = [0.0], threading.Event()

    def write() -> None:
        with closing(sqlite3.connect(database, timeout=60, isolation_level=None)) as connection:
            while not ended.wait(0.05):
                start = time.perf_counter()
                connection.execute("BEGIN IMMEDIATE")
                waits.append(time.perf_counter() - start)
                connection.execute("COMMIT")

    thread = threading.Thread(target=write)
    thread.start()
    try:
        yield waits
    finally:
        ended.set()
        thread.join()


def measure(name: str, count: int) -> None:
    from django.conf import settings
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.urls import reverse

    from eduadapt.jobs.running import run_waiting_jobs

    course, client = new_course()
    address = reverse("assessment:import_questions", args=[course.pk])
    client.get(address)
    file = SimpleUploadedFile(FILENAMES[name], WRITERS[name](simulated(count)))

    start, processor = time.perf_counter(), time.process_time()
    preview = client.post(address, {"file": file})["Location"]
    client.get(preview)
    read = time.perf_counter()
    client.get(preview, {"page": count // 40})
    paged = time.perf_counter()
    client.post(preview)
    with another_writer(str(settings.DATABASES["default"]["NAME"])) as waits:
        run_waiting_jobs()
    end, processor = time.perf_counter(), time.process_time() - processor
    if course.questions.count() != count:
        sys.exit(f"{name}: only {course.questions.count()} of {count} questions arrived")
    figures = [read - start, paged - read, end - paged, end - start, processor, max(waits)]
    print(f"{name:12}{count:10}", *(f"{each:9.2f}" for each in figures), f"{peak_mb():9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--questions", type=int, default=5000)
    parser.add_argument("--formats", default=",".join(WRITERS))
    parser.add_argument("--here", choices=WRITERS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        with new_site():
            measure(options.here, options.questions)
        return
    headings = ["preview s", "page s", "job s", "total s", "CPU s", "wait s", "peak MB"]
    print(f"{'format':12}{'questions':>10}", *(f"{each:>9}" for each in headings), flush=True)
    for name in options.formats.split(","):
        command = [sys.executable, "-m", "benchmarks.questions", "--here", name, "--questions", str(options.questions)]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
