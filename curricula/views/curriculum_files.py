"""Import and export a rule book as a Curricular Analytics file."""

import base64
import codecs
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext

from curricula.analytics_csv import curriculum_rows, losses, read_curriculum
from curricula.queries.access import book_for_adviser
from curricula.queries.programmes import rules_for
from curricula.queries.rule_wording import subject_row
from curricula.services.programmes import import_curriculum
from curricula.views.programmes import posted
from curricula.views.rule_books import book_page
from eduadapt.accounts.services.audit import unlogged_download
from eduadapt.courses.forms.uploads import TableUploadForm
from eduadapt.tables import TableError, download


@unlogged_download
def export(request: HttpRequest, book_id: UUID) -> HttpResponse:
    book = book_for_adviser(request.user, book_id)
    details = dict(book.listings.values_list("subject__code", "details"))
    rows = curriculum_rows(book.programme.title, rules_for(book.programme, book.year), book.details, details)
    response = download({"": rows}, filename=f"{book.programme} {book.year}", format="csv")
    # Curricular Analytics refuses a file that does not begin with the very word "Curriculum".
    response.content = response.content.removeprefix(codecs.BOM_UTF8)
    return response


def file_page(request: HttpRequest, book_id: UUID) -> HttpResponse:
    """The file is small, so its preview carries it in a hidden field, and it is read again when it is confirmed."""
    book = book_for_adviser(request.user, book_id)
    rules, problems = rules_for(book.programme, book.year), []
    form = TableUploadForm(None if "content" in request.POST else posted(request), request.FILES or None)
    try:
        if "content" in request.POST:
            count = import_curriculum(book, _carried(request), request.POST.get("filename", ""))
            text = ngettext("%(count)d subject is imported.", "%(count)d subjects are imported.", count)
            messages.success(request, text % {"count": count})
            return redirect(book)
        if form.is_valid():
            file = form.cleaned_data["file"]
            read = read_curriculum(content := file.read(), file.name, rules)
            rows = [
                subject_row(rules, rule) | {"is_changed": rule != rules.subjects.get(rule.code, rule)}
                for rule in read.subjects
            ]
            carried = base64.b64encode(content).decode()
            return book_page(request, book, "preview", read=read, rows=rows, content=carried, filename=file.name)
    except TableError as error:
        problems = error.problems
    return book_page(request, book, "file", form=form, problems=problems, losses=losses(rules))


def _carried(request: HttpRequest) -> bytes:
    try:
        return base64.b64decode(request.POST["content"])
    except ValueError as error:
        raise BadRequest from error
