"""Send a column's grades. Each run works out afresh what is due, so nothing is lost and the latest mark wins."""

import time
from urllib.parse import urlencode, urlsplit

from django.utils import timezone
from lti_tool.lti_core.constants import AgsScope

from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from eduadapt.lti.client import LONGEST_WAIT, SHORTEST_WAIT, Client, PlatformError, RefusalError, unreadable
from eduadapt.lti.models import Column, Grade
from eduadapt.lti.queries.columns import columns_in_use
from eduadapt.lti.queries.grades import Due, due_in
from eduadapt.lti.services.grades import SEND, note_column

# Then the job asks for itself again, so that other short jobs get their turn.
SECONDS_PER_RUN = 5
CANVAS = "https://canvas.instructure.com/lti/submission"


def send_grades(run: Run) -> None:
    columns = columns_in_use().filter(pk=run.subject)
    column = columns.select_related("activity", "link__context__deployment__registration").first()
    if column is None:
        return
    try:
        if due := due_in(column):
            with Client(column.link.context.deployment) as client:
                if column.url:
                    _send_some(run, client, column, due)
                elif column.link.columns_url:
                    _look_for(client, column)
    except PlatformError as error:
        since = column.failing_since or timezone.now()
        # Waiting as long as it has been failing doubles each wait. There is no last try.
        wait = min(max((timezone.now() - since).total_seconds(), SHORTEST_WAIT), LONGEST_WAIT)
        with run.publishing():
            columns.update(problem=str(error), failing_since=since)
            request_job(SEND, run.subject, delay=wait)
    else:
        columns.exclude(failing_since=None).update(problem="", failing_since=None)


def _send_some(run: Run, client: Client, column: Column, due: list[Due]) -> None:
    ends_at = time.monotonic() + SECONDS_PER_RUN
    for count, each in enumerate(due):
        if count and time.monotonic() > ends_at:
            request_job(SEND, run.subject)
            return
        run.report(count / len(due))
        _send(client, column, each)


def _send(client: Client, column: Column, due: Due) -> None:
    # Written first: if we die before the answer, the platform may hold either this score or the last.
    trying = {"score": due.score, "tells": due.tells, "state": Grade.State.UNSURE, "tried_at": timezone.now()}
    grade = Grade.objects.update_or_create(column=column, learner_id=due.learner_id, defaults=trying)[0]
    submitted_at = due.score.get("submission", {}).get("submittedAt", "")
    body = due.score | {
        "userId": due.sub,
        "timestamp": timezone.now().isoformat(timespec="milliseconds"),
        # Otherwise Canvas counts a regrade as another attempt, and may refuse it as one too many.
        CANVAS: {"new_submission": submitted_at not in ("", grade.submitted_at)},
    }
    # Moodle's addresses end in a query, which must stay at the end.
    parts = urlsplit(column.url)
    url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
    stored = Grade.objects.filter(pk=grade.pk)
    try:
        client.post(url, AgsScope.PUBLISH_SCORES.value, "application/vnd.ims.lis.v1.score+json", body)
    except RefusalError as error:
        stored.update(state=Grade.State.REFUSED, problem=str(error))
    else:
        stored.update(state=Grade.State.SENT, problem="", submitted_at=submitted_at)


def _look_for(client: Client, column: Column) -> None:
    """Students may reach the work by the course's page here, and then no launch tells us of its column."""
    resource, parts = str(column.activity.lineage), urlsplit(column.link.columns_url)
    url = parts._replace(query="&".join(filter(None, [parts.query, urlencode({"resource_id": resource})]))).geturl()
    for page in client.pages(url, AgsScope.QUERY_LINEITEMS.value, "application/vnd.ims.lis.v2.lineitemcontainer+json"):
        try:
            found = [str(item["id"]) for item in page if item.get("resourceId") == resource]
        except (AttributeError, KeyError, TypeError) as error:
            raise unreadable() from error
        # A launch says better than this whose column it is.
        for address in set(found) - set(column.link.columns.values_list("url", flat=True)):
            note_column(column.link, column.activity, address)
