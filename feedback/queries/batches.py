"""How far a batch is, and what went wrong in it, in words."""

from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from eduadapt import limits
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from feedback.models import Batch
from feedback.texts.problems import Problem

# One handler on two queues, so that a single page never waits behind training.
READ_FEW, READ_MANY = "feedback.read_few", "feedback.read_many"

LIMITS = {
    "length": limits.MAX_DOCUMENT_LENGTH,
    "documents": limits.MAX_BATCH_DOCUMENTS,
    "minutes": limits.MAX_BATCH_SECONDS // 60,
    "links": limits.MAX_BATCH_LINKS,
    "unpacked": limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
    "page": limits.MAX_PAGE_BYTES // limits.MEGABYTE,
    "seconds": limits.MAX_FETCH_SECONDS,
    "reading_seconds": limits.MAX_READING_SECONDS,
    "memory": limits.MAX_READING_MEMORY // limits.MEGABYTE,
    "files": limits.MAX_ARCHIVE_FILES,
    "address": limits.MAX_ADDRESS_LENGTH,
    "redirects": limits.MAX_REDIRECTS,
}
MESSAGES = {
    Problem.EMPTY: _("No text was found in it. If you can see text there, copy and paste it."),
    Problem.TOO_LONG: _("It is longer than %(length)d characters. Add it a chapter at a time."),
    Problem.TOO_COSTLY: _(
        "It took more than %(reading_seconds)d seconds or %(memory)d MB of memory to read. Split it, or paste its text."
    ),
    Problem.UNKNOWN_FORMAT: _("This kind of file cannot be read. Save it as PDF, Word (.docx) or text."),
    Problem.OLD_WORD: _("This is an old Office file, or it has a password. Save it as .docx, without a password."),
    Problem.DAMAGED: _("The file is damaged, or is not what its name says. Save or download it again."),
    Problem.ENCRYPTED: _("It is protected by a password. Save a copy without one."),
    Problem.SCANNED: _("This PDF has little or no text, so it is probably a scan. Run text recognition (OCR) on it."),
    Problem.BAD_LINE: _("This line is not a JSON object with a “text”. Each document needs one line of its own."),
    Problem.ARCHIVE_TOO_LARGE: _("It unpacks to more than %(unpacked)d MB or %(files)d files. Split it."),
    Problem.NESTED_ARCHIVE: _("This is an archive inside an archive. Add it by itself."),
    Problem.TOO_MANY: _(
        "Reading stopped here, after %(documents)d documents or %(minutes)d minutes. Add the rest apart."
    ),
    Problem.TOO_MANY_LINKS: _(
        "This link and the new ones after it were left out, past %(links)d. Add the file again to fetch them."
    ),
    Problem.BAD_ADDRESS: _("This is not a link to a web page. It should start with https:// or http://."),
    Problem.LONG_ADDRESS: _("The link is longer than %(address)d characters. Paste the page's text instead."),
    Problem.NOT_PUBLIC: _("This address is not on the public web, so it is not fetched. Paste its text instead."),
    Problem.UNREACHABLE: _("The site could not be reached, or broke off. Check the link, or try again later."),
    Problem.BAD_CERTIFICATE: _("The site's security certificate is not valid, so the page was not fetched."),
    Problem.GONE: _("The link is dead: the site has no such page."),
    Problem.REFUSED: _("The site refused to send the page. It may need a sign-in. Paste its text instead."),
    Problem.SITE_FAULT: _("The site answered with an error. Try again later."),
    Problem.TOO_SLOW: _("The page did not arrive within %(seconds)d seconds. Try again later."),
    Problem.PAGE_TOO_LARGE: _("The page is larger than %(page)d MB. Download it, and add the file."),
    Problem.TOO_MANY_REDIRECTS: _(
        "The link redirects more than %(redirects)d times. Open it, and copy the address where it ends."
    ),
}


def explain(problem: str) -> str:
    return MESSAGES[Problem(problem)] % LIMITS


def batch_job(batch: Batch) -> Job | None:
    return latest_job(READ_MANY, str(batch.pk)) or latest_job(READ_FEW, str(batch.pk))


def counts(batch: Batch) -> dict[str, int]:
    """By the items' state."""
    return dict(batch.items.order_by().values_list("state").annotate(Count("pk")))
