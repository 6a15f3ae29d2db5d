"""Who may use each route of two-factor sign-in. Those of single sign-on and mail are shut until they are set up."""

from django.urls import reverse

from tests.routes import ROLES, SIGNED_IN, Route


def routes(world):
    table = {
        "accounts:own_second_factor": ([], SIGNED_IN),
        "accounts:second_factor": ([], set(ROLES)),
        "accounts:take_off_second_factor": ([world.teacher.pk], {"administrator"}, "post"),
        "accounts:sso_disconnect": ([], SIGNED_IN, "post"),
        "accounts:disconnect_person": ([world.teacher.pk], {"administrator"}, "post"),
        "accounts:confirm_address": (["token"], set()),
        "accounts:new_password": ([world.teacher.pk, "token"], set()),
        "portraits:stop_digest": (["token"], set()),
        "portraits:digest": ([], set()),
    }
    for name in ("sso", "sso_callback", "sso_arrival", "sso_not_me", "address", "forgotten"):
        table[f"accounts:{name}"] = ([], set())
    return {name: Route(reverse(name, args=arguments), *rest) for name, (arguments, *rest) in table.items()}
