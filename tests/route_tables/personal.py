from django.urls import reverse

from tests.routes import SIGNED_IN, Route


def routes(world):
    student = ["accounts.user", world.student.pk]
    return {
        "personal:own": Route(reverse("personal:own"), SIGNED_IN, "post"),
        "personal:find": Route(reverse("personal:find") + "?search=student", {"administrator"}),
        "personal:person": Route(reverse("personal:person", args=student), {"administrator"}),
        "personal:export": Route(reverse("personal:export", args=student), {"administrator"}, "post"),
    }
