from django.test import Client

from tests.browser.checks import LAYOUT, WCAG_22_AA, assert_accessible
from tests.browser.steps import sign_in
from tests.routes import ROLES, all_routes, make_world


def test_every_page_is_accessible(request, browser, live_server, new_page):
    world = make_world(request)
    routes = {name: route for name, route in all_routes(world).items() if route.method == "get"}
    # Django admin is Django's own design.
    del routes["admin:index"]
    faults, seen = [], set()
    for role in ROLES:
        page = new_page()
        client = Client() if role == "anonymous" else sign_in(page, getattr(world, role), live_server.url)
        for route in routes.values():
            if role not in route.allowed:
                continue
            answer = client.get(route.path)
            is_page = answer.status_code == 200 and answer.getvalue().lstrip().startswith(b"<!doctype")
            # Roles that get the same templates at the same address see the same page.
            look = (route.path, tuple(template.name for template in answer.templates))
            if is_page and look not in seen:
                seen.add(look)
                page.goto(live_server.url + route.path)
                page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
                for width, rules in ((1280, WCAG_22_AA), (360, LAYOUT)):
                    page.set_viewport_size({"width": width, "height": 800})
                    try:
                        assert_accessible(page, rules)
                    except AssertionError as fault:
                        faults.append(str(fault))
    assert len(seen) > len(routes) / 2
    assert not faults, "\n\n".join(faults)
