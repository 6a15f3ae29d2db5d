from feedback.models import Link, LinkList
from feedback.services.libraries import course_library
from tests.reading import url
from tests.routes import STUDENTS, TEACHER, Route


def routes(world):
    library = course_library(world.course)
    links = LinkList.objects.create(library=library, user=world.student)
    link = Link.objects.create(links=links, address="https://example.org/", title="Rain", text="Clouds bring rain.")
    rows = (
        ("suggestions", library, TEACHER | STUDENTS, "get"),
        ("interests", library, TEACHER | STUDENTS, "get"),
        ("links", library, TEACHER | STUDENTS, "get"),
        ("model", library, TEACHER, "get"),
        ("train", library, TEACHER, "post"),
        ("keep_link", link, {"student"}, "post"),
    )
    return {f"feedback:{name}": Route(url(name, thing), allowed, method) for name, thing, allowed, method in rows}
