import pytest
from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.routes import ROLES, all_routes, make_world, route_names


@pytest.fixture
def world(request, db):
    return make_world(request)


def outcome(world, role, route, method):
    """Send one request, and undo whatever it did."""
    with transaction.atomic():
        client = Client()
        if role != "anonymous":
            client.force_login(getattr(world, role))
        response = getattr(client, method)(route.path)
        transaction.set_rollback(True)
    sign_in_pages = (reverse("account_login"), reverse("admin:login"))
    if response.status_code in (403, 404) or response.get("Location", "").startswith(
        tuple(f"{page}?" for page in sign_in_pages)
    ):
        return "refused"
    return "allowed" if response.status_code in (200, 204, 302) else response.status_code


def test_each_route_lets_in_its_roles_and_no_others(world):
    routes = all_routes(world)
    assert sorted(routes) == sorted(set(route_names()))
    wrong = [
        (name, role, found)
        for name, route in routes.items()
        for role in ROLES
        if (found := outcome(world, role, route, route.method)) != ("allowed" if role in route.allowed else "refused")
    ]
    assert wrong == []


def test_posting_is_no_way_round_a_refusal(world):
    wrong = [
        (name, role, found)
        for name, route in all_routes(world).items()
        for role in set(ROLES) - route.allowed
        if (found := outcome(world, role, route, "post")) not in ("refused", 405)
    ]
    assert wrong == []


def test_an_administrator_cannot_delete_one_mark_of_a_result(world, client):
    client.force_login(world.administrator)
    address = reverse("admin:assessment_mark_delete", args=[world.attempt.marks.first().pk])
    assert client.post(address, {"post": "yes"}).status_code == 403


def test_every_model_can_be_listed_searched_and_opened_in_django_admin(world, client):
    all_routes(world)
    client.force_login(world.administrator)
    ours = [model for model in apps.get_models() if not model.__module__.startswith(("django.", "allauth."))]
    assert [model for model in ours if not admin.site.is_registered(model)] == []
    for model in ours:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert client.get(reverse(f"{route}_changelist"), {"q": "a"}, follow=True).status_code == 200, model
        assert client.get(reverse(f"{route}_add")).status_code in (200, 403), model
        if record := model.objects.first():
            assert client.get(reverse(f"{route}_change", args=[record.pk])).status_code == 200, model
