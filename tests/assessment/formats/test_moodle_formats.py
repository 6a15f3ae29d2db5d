"""What holds for GIFT, Aiken, Moodle XML and spreadsheets alike."""

import json
import random
import re
from contextlib import suppress

import pytest

from assessment.formats.bank import FormatError
from assessment.formats.gift import read_gift, write_gift
from assessment.formats.moodle import write_moodle
from assessment.formats.reading import read_questions
from assessment.formats.spreadsheet_columns import SAMPLE_ROWS
from assessment.question_types import QUESTION_TYPES

GIFT = r"""$CATEGORY: top/Unit

// [tag:a]
::One::[html]<p>Pick <u>one</u> \(x^2\) <img src\="a.png"></p>{=a#yes ~%50%b####more}

[markdown]*Two* {~%50%a ~%50%b ~%-100%c}

Three {T#no#yes}

Four {=a* =%50%b} more

Five {#=1:0.5 =%50%0..3 ~#no}

Six {=a -> b =c -> d}

Seven {1:SA:=a#b~c} {2:MC:a~=b} {:NM:=1:2}

Eight {}
"""
EXPORT = write_moodle([question.draft for question in read_gift(GIFT).questions], {}).decode()
VALID = {
    "a.gift": GIFT,
    "a.txt": "One?\nA) a\nB) b\nANSWER: B\n\nTwo?\nA. a\nB. b\nC. c\nANSWER: C\n" * 2,
    "a.csv": "\n".join(";".join(row) for row in SAMPLE_ROWS),
    "ours.xml": EXPORT,
    "moodle.xml": re.sub("<eduadapt.*</eduadapt>", "", EXPORT),
}
INSERTS = [
    *"{}=~#:%\\\n*$;|-9",
    "",
    "\n\n",
    "::",
    "->",
    "[[1]]",
    "1e999",
    "nan",
    "²",
    "&lt;",
    "&#x7f;",
    "A) ",
    "{1:MC:",
]


@pytest.mark.parametrize("filename", VALID)
def test_no_mutation_of_a_valid_file_crashes_a_reader(filename):
    chance, taken = random.Random(3), 0
    for _ in range(120):
        # Whole tags stay, or nearly every mutant would stop at the XML parser.
        pieces = re.findall(r"<[^<>]*>|&\w+;|." if filename.endswith("xml") else ".", VALID[filename], re.DOTALL)
        for _ in range(chance.randint(1, 6)):
            at = chance.choice([at for at, piece in enumerate(pieces) if not piece.startswith("<")])
            pieces[at] = chance.choice(INSERTS)
        with suppress(FormatError):
            for question in read_questions("".join(pieces).encode(), filename).questions:
                draft = question.draft
                QUESTION_TYPES[draft.kind].show(draft.stem, draft.content, None, None)
                taken += 1
    assert taken > 120


def test_public_files_are_read_in_full_and_survive_export(shared):
    expected = json.loads((shared / "formats/expected.json").read_text())
    for name in filter(lambda name: name.startswith(("gift", "aiken", "moodle")), expected):
        bank = read_questions((shared / "formats" / name).read_bytes(), name)
        drafts = [question.draft for question in bank.questions]
        assert len(drafts) + len(bank.skipped) == expected[name]["items"], name
        assert len(drafts) >= expected[name]["importable"], name
        again = read_questions(write_moodle(drafts, bank.files), "again.xml")
        assert ([question.draft for question in again.questions], again.files) == (drafts, bank.files), name
        text, skipped, _losses = write_gift(drafts)
        assert len(read_gift(text).questions) + len(skipped) == len(drafts), name
