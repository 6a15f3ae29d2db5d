from django.urls import reverse

from curricula.models import ProgrammeStudent
from tests.programmes import make_programme
from tests.routes import TEACHER, Route

ADMINISTRATOR = {"administrator"}


def routes(world):
    programme = make_programme(world.teacher)
    book, spare = programme.entry_years.get(), make_programme(world.teacher, title="Spare")
    place = ProgrammeStudent.objects.create(programme=programme, learner=world.student.learner, entry_year=2020)
    of_book = "rules bottlenecks new_subject new_group limits entry_years curriculum_file curriculum_export"
    rows = [(name, [book], TEACHER, "get") for name in of_book.split()] + [
        ("subject", [book, book.listings.first()], TEACHER, "get"),
        ("group", [book, book.groups.get()], TEACHER, "get"),
        ("delete_entry_year", [book], TEACHER, "post"),
        ("programme", [programme], TEACHER, "get"),
        ("programme_settings", [programme], TEACHER, "get"),
        ("own_storyboard", [place], {"student"}, "get"),
        ("new_programme", [], ADMINISTRATOR, "get"),
        ("advisers", [programme], ADMINISTRATOR, "get"),
        ("remove_adviser", [spare, world.teacher], ADMINISTRATOR, "post"),
    ]
    return {
        f"curricula:{name}": Route(reverse(f"curricula:{name}", args=[each.pk for each in things]), allowed, method)
        for name, things, allowed, method in rows
    }
