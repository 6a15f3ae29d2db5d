from uuid import uuid4

from django.urls import reverse

from eduadapt.lti.handshake import digest
from eduadapt.lti.models import Column, Launch
from tests.lti import store_link
from tests.routes import ROLES, TEACHER, Route


def routes(world):
    link = store_link(world.course)
    column = Column.objects.create(link=link, activity=world.activity, problem="The platform could not be reached.")
    Launch.objects.create(context=link.context, nonce=uuid4().hex, frame=digest("secret"))
    everyone, administrator = set(ROLES), {"administrator"}
    rows = [
        ("keys", [], everyone, "get"),
        ("frame", ["secret"], everyone, "get"),
        ("platforms", [], administrator, "get"),
        ("platform", [link.platform.pk], administrator, "get"),
        ("course", [world.course.pk], TEACHER, "get"),
        ("change_link", [link.pk], TEACHER, "post"),
        ("change_column", [column.pk], TEACHER, "post"),
        # No role opens these: only a platform's word does.
        ("login", [], set(), "get"),
        ("launch", [], set(), "post"),
        *((name, [uuid4()], set(), "get") for name in ("enter", "account", "arrive", "link", "choose")),
    ]
    return {f"lti:{name}": Route(reverse(f"lti:{name}", args=args), allowed, how) for name, args, allowed, how in rows}
