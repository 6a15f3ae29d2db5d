"""Import transcripts through the pages, and read back what was kept."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curricula.models import TranscriptImport
from curricula.queries.records import record_of
from curricula.queries.transcript_imports import IMPORT, PREVIEW, TALLY
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job

HEADER = "Student number,Name,Term,Course,Credits,Grade\n"


def url(name, *things):
    return reverse(f"curricula:{name}", args=[getattr(each, "pk", each) for each in things])


def run(*kinds):
    """Only these jobs, since training is slow."""
    for kind in kinds:
        for job in Job.objects.filter(kind=kind, state=Job.State.WAITING):
            run_job(job.pk, ["test"])


def preview(client, programme, text):
    """Return the import and its page."""
    address = client.post(url("transcripts", programme), {"file": SimpleUploadedFile("grades.csv", text.encode())}).url
    run(PREVIEW)
    return TranscriptImport.objects.latest("created_at"), client.get(address).text


def import_file(client, programme, text, **choices):
    record, _page = preview(client, programme, text)
    assert record.problems == []
    assert client.post(record.get_absolute_url(), {"status": 0} | choices).status_code == 302
    run(IMPORT, TALLY)
    record.refresh_from_db()
    return record


def kept(programme, number):
    entries = record_of(programme.students.get(number=number)).entries
    return [(each.term, each.subject, each.points, each.outcome.name) for each in entries]
