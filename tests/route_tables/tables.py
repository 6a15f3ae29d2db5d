from django.urls import reverse

from eduadapt.courses.services.staging import stage_file
from eduadapt.portraits.models import ImportedTable
from eduadapt.portraits.services.tables import store_table
from tests.routes import TEACHER, Route


def routes(world):
    course = world.course
    staged = stage_file(world.teacher, course, name="marks.csv", content=b"Name,Lab,Passed\nAna,7,yes\nBo,x,\n")
    stored = store_table(course, "attendance.csv", {"Attendance": [9]}, learners=[world.student.learner.pk])
    waiting = ImportedTable.objects.create(course=course, name="marks.csv")
    rows = (
        ("gradebook", [course], "get"),
        ("tables", [course], "get"),
        ("preview_class", [course, staged], "get"),
        ("preview_past", [course, staged], "get"),
        ("table", [stored], "get"),
        ("importing", [waiting], "get"),
        ("remove_table", [stored], "post"),
    )
    return {
        f"portraits:{name}": Route(reverse(f"portraits:{name}", args=[each.pk for each in things]), TEACHER, method)
        for name, things, method in rows
    }
