from feedback.queries.access import library_for
from feedback.services.batches import add_links
from feedback.services.documents import copy_document
from feedback.services.libraries import course_library, shelf_of
from tests.reading import add_text, url
from tests.routes import SIGNED_IN, STUDENTS, TEACHER, Route


def routes(world):
    library = course_library(world.course)
    private = add_text(shelf_of(world.student), "Tides", "The moon pulls the sea towards it.", tags=["sea"])
    shared, _ = copy_document(private, library, shared_by=world.student.learner)
    batch = add_links(library_for(world.teacher, library.pk), ["not a link"])
    rows = (
        ("shelf", [], SIGNED_IN, "get"),
        ("rate_page", [], SIGNED_IN, "get"),
        ("course", [world.course], TEACHER | STUDENTS, "get"),
        ("library", [library], TEACHER | STUDENTS, "get"),
        ("add", [library], TEACHER | STUDENTS, "get"),
        ("settings", [library], TEACHER, "get"),
        ("batch", [batch], TEACHER, "get"),
        ("undo_batch", [batch], TEACHER, "post"),
        ("document", [private], {"student"}, "get"),
        ("rate", [shared], TEACHER | STUDENTS, "post"),
        ("edit_document", [shared], {"teacher", "student"}, "get"),
        ("remove_document", [shared], {"teacher", "student"}, "post"),
        ("share", [private], {"student"}, "post"),
        ("take_back", [shared], {"student"}, "post"),
    )
    return {f"feedback:{name}": Route(url(name, *things), allowed, method) for name, things, allowed, method in rows}
