"""The administrator's page: what to give a platform, and what it gives back."""

import json
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from lti_tool.lti_core.constants import AgsScope
from lti_tool.models import LtiRegistration

from eduadapt.accounts.queries import administrator
from eduadapt.lti.claims import ROSTER_SCOPE
from eduadapt.lti.forms import PlatformForm
from eduadapt.lti.services.platforms import make_key, save_platform
from eduadapt.lti.views.doors import address


def platforms(request: HttpRequest, platform_id: int | None = None) -> HttpResponse:
    user = administrator(request)
    editing = get_object_or_404(LtiRegistration, pk=platform_id) if platform_id is not None else None
    form = PlatformForm(request.POST or None, instance=editing)
    if form.is_valid():
        save_platform(user, form.instance, form.cleaned_data["deployments"])
        messages.success(request, _("“%(name)s” is saved.") % {"name": form.instance})
        return redirect("lti:platforms")
    make_key()
    ours = {name: address(request, f"lti:{name}") for name in ("login", "launch", "keys")}
    context = {
        "form": form,
        "editing": editing,
        "platforms": LtiRegistration.objects.prefetch_related("deployments").order_by("name"),
        "ours": ours,
        "canvas_json": json.dumps(_canvas_key(**ours), indent=2),
    }
    return render(request, "lti/platforms.html", context)


def _canvas_key(login: str, launch: str, keys: str) -> dict[str, object]:
    choosing = {"message_type": "LtiDeepLinkingRequest", "selection_width": 600, "selection_height": 400}
    placements = [
        {"placement": "course_navigation", "message_type": "LtiResourceLinkRequest", "windowTarget": "_blank"},
        {"placement": "assignment_selection", **choosing},
        {"placement": "link_selection", **choosing},
    ]
    extension = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(launch).netloc,
        "privacy_level": "public",
        "settings": {"text": "EduAdapt", "placements": placements},
    }
    return {
        "title": "EduAdapt",
        "description": _("Adaptive quizzes, studies and reading lists"),
        "oidc_initiation_url": login,
        "target_link_uri": launch,
        "public_jwk_url": keys,
        "scopes": [AgsScope.QUERY_LINEITEMS.value, AgsScope.PUBLISH_SCORES.value, ROSTER_SCOPE],
        "extensions": [extension],
    }
