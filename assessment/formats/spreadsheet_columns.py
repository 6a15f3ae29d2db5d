"""The columns of a spreadsheet of questions. docs/teacher/question-formats.md lists them."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from eduadapt.tables import Table, heading_key, listed, quoted

# The template to download. Its first row is the header.
SAMPLE_ROWS = [
    ["Name", "Type", "Question", "A", "B", "C", "D", "Answer", "Tolerance", "Unit", "Points", "Topics", "Feedback"],
    ["Planet", "choice", "Which planet is largest?", "Mars", "Jupiter", "Venus", "", "B", "", "", "1", "Space", ""],
    ["Primes", "multiple", "Which are prime?", "2", "4", "7", "9", "A, C", "", "", "2", "Numbers", "9 is 3 × 3."],
    ["Sun", "true/false", "The Sun is a star.", "", "", "", "", "true", "", "", "1", "Space", ""],
    ["Gas", "typed", "Which gas do plants take in?", "", "", "", "", "carbon dioxide | CO2", "", "", "1", "Life", ""],
    ["Speed", "numerical", "A cart rolls 10 m in 3 s. How fast?", "", "", "", "", "3.33", "0.05", "m/s", "1", "", ""],
    ["Young", "matching", "Match the young.", "cat -> kitten", "dog -> puppy", "-> foal", "", "", "", "", "1", "", ""],
    ["Ice", "gaps", "Water freezes to [[ice]] and boils to [[steam|vapour]].", "", "", "", "", "", "", "", "2", "", ""],
    ["Seasons", "essay", "Why do we have seasons?", "", "", "", "", "The axis is tilted.", "", "", "5", "Space", ""],
]
HEADINGS = {
    "question": ("question text", "question", "questions", "stem", "prompt", "text"),
    "answer": (
        "correct answer",
        "correct answers",
        "correct option",
        "right answer",
        "answer key",
        "answer",
        "answers",
        "correct",
        "key",
    ),
    "type": ("type", "question type", "kind"),
    "name": ("name", "question name", "title", "question title", "id", "question id"),
    "points": ("points", "point", "marks", "mark", "score"),
    "topics": ("topics", "topic", "tags", "tag", "category"),
    "feedback": ("feedback", "general feedback", "explanation"),
    "tolerance": ("tolerance", "margin"),
    "unit": ("unit",),
    "passage": ("passage", "passage text"),
    "passage title": ("passage title",),
}
OPTION_HEADING = re.compile(r"(?:option|choice|answer|alternative)([a-z]|[0-9]{1,2})|([a-z])")
WRONG_HEADING = re.compile(r"(?:wrong|incorrect|distractor)(?:answer|option)?(?:[a-z]|[0-9]{0,2})")


@dataclass
class Columns:
    named: dict[str, int]
    # By the letter or number in the heading.
    options: dict[str, int] = field(default_factory=dict)
    wrong: list[int] = field(default_factory=list)

    @property
    def is_enough(self) -> bool:
        return "question" in self.named and ("answer" in self.named or "type" in self.named)


def find_columns(table: Table) -> Columns:
    found = {role: table.find_column(*headings) for role, headings in HEADINGS.items()}
    columns = Columns({role: place for role, place in found.items() if place is not None})
    for place, heading in enumerate(map(heading_key, table.header)):
        if place in columns.named.values():
            continue
        if option := OPTION_HEADING.fullmatch(heading):
            columns.options.setdefault((option[1] or option[2]).upper(), place)
        elif WRONG_HEADING.fullmatch(heading):
            columns.wrong.append(place)
    columns.options = dict(sorted(columns.options.items(), key=lambda option: option[0].zfill(2)))
    return columns


def unread_parts(table: Table, columns: Columns) -> list[str]:
    used = {*columns.named.values(), *columns.options.values(), *columns.wrong}
    unread = [
        quoted(heading)
        for place, heading in enumerate(table.header)
        if place not in used and any(row.cells[place] for row in table.rows)
    ]
    notes = [_("These columns of the file were not read: %(names)s.") % {"names": listed(unread)}] if unread else []
    if table.unread_sheets:
        sheets = listed([quoted(sheet) for sheet in table.unread_sheets])
        notes.append(_("These sheets of the file were not read: %(names)s.") % {"names": sheets})
    return notes
