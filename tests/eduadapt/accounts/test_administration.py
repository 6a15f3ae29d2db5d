import re

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse

from eduadapt.accounts.models import AuditEntry, SiteSettings, User
from eduadapt.accounts.services import codes, throttle
from eduadapt.accounts.services.usernames import UsernameMaker
from eduadapt.courses.services.staging import stage_file

NEW_PASSWORD = {"password": "three plain words", "again": "three plain words"}


@pytest.fixture
def admin(client, administrator):
    client.force_login(administrator)
    return client


def test_an_administrator_makes_a_teacher_who_gets_in_with_the_code_shown(admin):
    page = admin.post(reverse("accounts:people"), {"name": "New Teacher", "username": "New"}, follow=True).text
    code = re.search(r'typed-code">([^<]+)', page)[1]
    teacher = Client()
    teacher.post(teacher.post(reverse("courses:code"), {"code": code.lower()}).url, NEW_PASSWORD)
    assert (get_user(teacher).username, get_user(teacher).is_teacher) == ("new", True)
    assert list(AuditEntry.objects.order_by("pk").values_list("action", "actor_name")) == [
        ("account_made", "administrator"),
        ("code_issued", "administrator"),
        ("code_used", "new"),
    ]


def test_someone_added_without_teaching_is_shown_their_shelf(admin):
    admin.post(reverse("accounts:people"), {"name": "Reader", "username": "reader", "plain": ""})
    admin.force_login(User.objects.get(username="reader", is_teacher=False))
    home = admin.get("/").text
    assert all(text in home for text in ("Open my shelf", "Enter a code"))


def test_an_administrator_cannot_switch_themselves_off(admin, administrator, teacher):
    for each in (administrator, teacher):
        admin.post(reverse("accounts:person", args=[each.pk]), {"name": "Name", "username": each.username})
    assert list(User.objects.filter(is_active=True)) == [administrator]


def test_people_are_found_by_part_of_a_name(admin, student, classmate):
    page = admin.get(reverse("accounts:people"), {"search": "CLASSM"})
    assert list(page.context["page"]) == [classmate]


def test_django_admin_makes_a_teacher_and_audits_a_new_password(admin):
    admin.post("/admin/accounts/user/add/", {"username": "New", "is_teacher": "on", "usable_password": "false"})
    teacher = User.objects.get(username="new", is_teacher=True)
    passwords = {"password1": "three plain words", "password2": "three plain words", "usable_password": "true"}
    admin.post(f"/admin/accounts/user/{teacher.pk}/password/", passwords)
    assert [entry.detail for entry in AuditEntry.objects.filter(subject=teacher)] == [
        "Changed password.",
        "In Django admin",
        "In Django admin: user, is_teacher → True",
    ]


def test_every_record_can_be_listed_searched_and_opened_in_django_admin(admin, teacher, course, student, classmate):
    activity = course.activities.create(kind="reading", title="Reading", link="/")
    activity.assignments.create()
    activity.results.create(learner=student.learner)
    course.topics.create(name="Fractions")
    course.join_codes.create()
    student.learner.external_ids.create(source=course.roster_source, value="1")
    codes.issue_codes(teacher, [student])
    throttle.note_wrong_code("browser", "10.0.0.1")
    stage_file(teacher, course, name="list.csv", content=b"Name")
    SiteSettings.objects.create()
    for model in [*apps.get_app_config("accounts").get_models(), *apps.get_app_config("courses").get_models()]:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert admin.get(reverse(f"{route}_changelist"), {"q": "a"}).status_code == 200
        page = admin.get(reverse(f"{route}_change", args=[model.objects.first().pk]))
        assert page.status_code == 200
        assert len(re.findall(">(Student|Classmate)</option>", page.text)) < 2


def test_usernames_are_plain_and_never_repeat(db):
    User.objects.create(username="ana.novak")
    maker = UsernameMaker(["ana.novak2"])
    names = ["Ana Novak", "Ána Maria Novak", "Łukasz Weiß", "王芳", "李娜"]
    assert list(map(maker.make, names)) == ["ana.novak3", "ana.novak4", "lukasz.weiss", "student", "student2"]


def test_error_pages_say_what_to_do(client, student):
    client.force_login(student)
    assert "Page not found" in client.get("/nowhere/").text
    assert "Only teachers can make courses" in client.get(reverse("courses:create")).text
    assert "reload the page" in Client(enforce_csrf_checks=True).post(reverse("account_login")).text
    assert "tell your administrator" in render_to_string("500.html")
