from enum import StrEnum, auto


class Problem(StrEnum):
    """Why a file or a link gave no document. Pages put each into the reader's language."""

    EMPTY = auto()
    TOO_LONG = auto()
    TOO_COSTLY = auto()
    UNKNOWN_FORMAT = auto()
    OLD_WORD = auto()
    DAMAGED = auto()
    ENCRYPTED = auto()
    SCANNED = auto()
    BAD_LINE = auto()
    ARCHIVE_TOO_LARGE = auto()
    NESTED_ARCHIVE = auto()
    TOO_MANY = auto()
    TOO_MANY_LINKS = auto()
    BAD_ADDRESS = auto()
    LONG_ADDRESS = auto()
    NOT_PUBLIC = auto()
    UNREACHABLE = auto()
    BAD_CERTIFICATE = auto()
    GONE = auto()
    REFUSED = auto()
    SITE_FAULT = auto()
    TOO_SLOW = auto()
    PAGE_TOO_LARGE = auto()
    TOO_MANY_REDIRECTS = auto()


class UnreadableError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
