"""What a library's models are trained from, for the nightly catch-up."""

from uuid import UUID

from eduadapt.jobs.stamps import Fitted, tally
from feedback.models import Library, Rating


def _documents(subject: UUID) -> object:
    library = Library.objects.filter(pk=subject).first()
    return library and tally(library.documents.all(), "pk")


TOPICS = Fitted(lambda: Library.objects.exclude(documents=None).values_list("pk", flat=True), _documents)
LEARNERS = Fitted(
    lambda: Rating.objects.order_by().values_list("document__library", flat=True).distinct(),
    lambda subject: tally(Rating.objects.filter(document__library=subject), "pk"),
)
