from django.urls import reverse

from eduadapt.courses.services.staging import stage_file
from tests.questionnaires import answer, make_questionnaire
from tests.routes import STUDENTS, TEACHER, Route


def routes(world):
    course, questionnaire = world.course, make_questionnaire(world.course)
    answer(questionnaire, world.classmate)
    item, scale = questionnaire.items.first(), questionnaire.scales.first()
    staged = stage_file(world.teacher, course, name="traits.csv", content=b"Name,Reading\nStudent,Low\nNobody,High\n")
    rows = [
        ("new_questionnaire", [course], TEACHER, "get"),
        ("questionnaire", [questionnaire], TEACHER | STUDENTS, "get"),
        ("save_answers", [questionnaire], STUDENTS, "post"),
        ("try_questionnaire", [questionnaire], TEACHER, "get"),
        ("questionnaire_settings", [questionnaire], TEACHER, "get"),
        ("copy_questionnaire", [questionnaire], TEACHER, "post"),
        ("new_item", [questionnaire], TEACHER, "get"),
        ("item", [questionnaire, item], TEACHER, "get"),
        ("arrange_item", [questionnaire, item], TEACHER, "post"),
        ("new_scale", [questionnaire], TEACHER, "get"),
        ("scale", [questionnaire, scale], TEACHER, "get"),
        ("questionnaire_results", [questionnaire], TEACHER, "get"),
        ("questionnaire_csv", [questionnaire], TEACHER, "get"),
        ("questionnaire_xlsx", [questionnaire], TEACHER, "get"),
        ("traits", [course], TEACHER, "get"),
        ("export_traits", [course], TEACHER, "get"),
        ("change_trait", [course, scale.trait], TEACHER, "post"),
        ("preview_traits", [course, staged], TEACHER, "get"),
    ]
    return {
        f"sequences:{name}": Route(reverse(f"sequences:{name}", args=[each.pk for each in things]), allowed, method)
        for name, things, allowed, method in rows
    }
