"""What courses store about people."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.personal.erasing import whole_words
from eduadapt.accounts.personal.people import Person
from eduadapt.courses.models import Assignment, StagedFile
from eduadapt.registry import Personal, declare_personal, erasure_listeners
from eduadapt.tables import TableError, text, workbooks


def _told(person: Person) -> Q:
    """The results of a draft are not released."""
    return Q(Exists(Assignment.objects.filter(activity=OuterRef("activity"))))


declare_personal(
    "courses",
    nobody="Activity Group JoinCode Topic",
    Course=Personal(by="teachers former_teachers", title=_("courses taught")),
    Enrolment=Personal(by="learner", place="course__title", found_by="listed_name listed_username listed_email"),
    Assignment=Personal(by="learner"),
    Result=Personal(by="learner", shown=_told, describe=lambda row, is_own: {"course": str(row.activity.course)}),
    StagedFile=Personal(by="user", title=_("uploads in preview")),
)


def _text_of(file: StagedFile) -> str:
    content = bytes(file.content)
    if not content.startswith(workbooks.SIGNATURES):
        return text.decode(content) or ""
    sheets = workbooks.read_sheets(content, file.name)
    return "\n".join("\t".join(row) for rows in sheets.values() for row in rows)


def _discard_uploads(person: Person) -> None:
    """Anybody's upload in preview goes if it may name them, in whatever order it gives the parts of their name."""
    names = [[whole_words([word]) for word in name.replace(",", " ").split()] for name in person.telling_names]
    for file in StagedFile.objects.iterator(1):
        try:
            lines = f"{file.name}\n{_text_of(file)}"
        except TableError:
            file.delete()
            continue
        if any(all(word.search(lines) for word in name) for name in names):
            file.delete()


erasure_listeners.append(_discard_uploads)
