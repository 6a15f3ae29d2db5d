from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from feedback.queries.access import Access


def library_page(request: HttpRequest, access: Access, template: str, part: str, **context: object) -> HttpResponse:
    """Render a template that extends feedback/base.html. `part` is the name of the route to mark as current."""
    frame = {
        "access": access,
        "library": access.library,
        "course": access.library.course,
        "tab": "reading",
        "part": part,
    }
    return render(request, template, frame | context)
