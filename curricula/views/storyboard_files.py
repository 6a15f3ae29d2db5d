"""Import and export a storyboard as JSON."""

import json
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from curricula.forms.storyboards import UploadForm
from curricula.graphs.boards import SCENES, Board
from curricula.graphs.editing import renamed
from curricula.graphs.files import BoardError, read_board
from curricula.graphs.layers import overlay, own_layer
from curricula.graphs.verification import verify
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboard_pictures import listed, picture
from curricula.queries.storyboard_wording import file_error_words
from curricula.queries.storyboards import owner_for_author
from curricula.services.storyboards import change
from eduadapt.accounts.services.audit import unlogged_download


@unlogged_download
def export(request: HttpRequest, storyboard_id: UUID) -> HttpResponse:
    owner = owner_for_author(request.user, storyboard_id)
    name = f"{slugify(owner.title, allow_unicode=True) or 'storyboard'}.json"
    return JsonResponse(
        renamed(owner.board, owner.title_of).to_json(),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def import_page(request: HttpRequest, storyboard_id: UUID) -> HttpResponse:
    """The preview carries what was read in a hidden field, and that is read again when it is confirmed."""
    owner = owner_for_author(request.user, storyboard_id)
    is_upload = request.method == "POST" and "content" not in request.POST
    form, problem = UploadForm(request.POST if is_upload else None, request.FILES or None), ""
    try:
        if "content" in request.POST:
            board = read_board(request.POST["content"])
            change(owner, lambda _replaced: board)
            messages.success(request, _("The storyboard is imported."))
            return redirect(owner.storyboard)
        if form.is_valid():
            return _preview(request, owner, read_board(form.cleaned_data["file"]))
    except BoardError as error:
        problem = file_error_words(error)
    context = {"owner": owner, "tab": "file", "form": form, "problem": problem}
    return render(request, "curricula/storyboards/file.html", context)


def _preview(request: HttpRequest, owner: Owner, read: Board) -> HttpResponse:
    board = overlay(owner.generated, own_layer(owner.generated, renamed(read, owner.key_of)))
    problems = verify(board, owner.things)
    context = {
        "owner": owner,
        "tab": "file",
        "content": json.dumps(read.to_json()),
        "problems": [(problem, words, "") for problem, words, _page in listed(owner, board, problems)],
        "scenes": sum(node.kind in SCENES for node in board.nodes),
        "graphs": len(board.graphs),
    }
    context |= picture(owner, board, board.graphs[0], problems=problems, links=False)
    return render(request, "curricula/storyboards/preview.html", context)
