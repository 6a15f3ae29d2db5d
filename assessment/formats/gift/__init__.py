"""GIFT, Moodle's format for typing questions into a text file."""

from assessment.formats.gift.reading import read_gift
from assessment.formats.gift.writing import write_gift

__all__ = ["read_gift", "write_gift"]
