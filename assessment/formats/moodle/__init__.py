"""Moodle XML, and what GIFT shares with it: text formats, cloze gaps and grades."""

from assessment.formats.moodle.reading import read_moodle
from assessment.formats.moodle.writing import write_moodle

__all__ = ["read_moodle", "write_moodle"]
