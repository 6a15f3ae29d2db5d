"""What questionnaires and studies store about people."""

from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import no_rows
from eduadapt.jobs.services import train_again
from eduadapt.registry import Personal, declare_personal, erasure_listeners
from sequences.models import Analysis, Reply, Study
from sequences.services.analysing import FORGET


def _reply(reply: Reply, is_own: bool) -> dict[str, object]:
    items = (item for item in reply.questionnaire.items.all() if item.key in reply.answers)
    return {"answers": [{"question": item.text, "answer": reply.answers[item.key]} for item in items]}


declare_personal(
    "sequences",
    nobody="Analysis Handout Item PublishedRule Questionnaire Scale Study Tally Trait Unit UnitFile",
    Reply=Personal(by="learner", describe=_reply, title=_("replies to questionnaires")),
    TraitValue=Personal(by="learner", title=_("traits")),
    Allocation=Personal(by="learner", title=_("handouts given")),
    Completion=Personal(by="learner", title=_("units read")),
    ImportedScore=Personal(by="learner", shown=no_rows, title=_("imported test scores")),
)


def _analyse_again(person: Person) -> None:
    studies = Study.objects.filter(allocations__learner__in=person.learner_ids)
    for series in set(studies.values_list("series", flat=True)):
        train_again(FORGET, series)
        Analysis.objects.filter(series=series).delete()


erasure_listeners.append(_analyse_again)
