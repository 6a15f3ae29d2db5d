"""What platforms send browsers to. None of these touches the session, whose cookie does not come with such requests."""

import secrets
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from lti_tool.models import Key

from eduadapt.lti import handshake
from eduadapt.lti.models import Launch
from eduadapt.lti.queries.access import LAUNCH_LASTS, cookie_name, recent_launches
from eduadapt.lti.services import launches
from eduadapt.middleware import CONTENT_SECURITY_POLICY

PASSED_ON = ("iss", "client_id", "login_hint", "lti_message_hint")


def address(request: HttpRequest, route: str) -> str:
    """Platforms compare it letter by letter with what they were given."""
    return f"{settings.SITE_URL}{reverse(route)}" if settings.SITE_URL else request.build_absolute_uri(reverse(route))


def _framable(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """These pages act for no account, so any site may frame them. A Canvas's address is not in its registration."""
    policy = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")
    if "reply" in context:
        policy = policy.replace("form-action 'self'", "form-action *")
    response = render(request, f"lti/{template}.html", context, status=status)
    response.headers["Content-Security-Policy"] = policy
    return response


def reply_page(request: HttpRequest, launch: Launch) -> HttpResponse:
    return _framable(request, "reply", {"reply": launch.reply})


@login_not_required
def keys(request: HttpRequest) -> HttpResponse:
    """django-lti's own view would load the rest of PyLTI1p3."""
    return JsonResponse(Key.objects.as_jwks())


@login_not_required
@csrf_exempt
@xframe_options_exempt
def login(request: HttpRequest) -> HttpResponse:
    asked = request.POST or request.GET
    try:
        platform = handshake.platform_asking(asked)
    except PermissionDenied as refusal:
        return _framable(request, "refused", {"refusal": refusal}, status=403)
    secret = secrets.token_urlsafe()
    # A browser that does not say where the page will show is taken to be in a frame, until it has left ours.
    if request.headers.get("Sec-Fetch-Dest", "document" if "frame" in asked else "iframe") != "document":
        query = {name: asked[name] for name in PASSED_ON if name in asked} | {"frame": handshake.digest(secret)}
        context = {"window": reverse("lti:login", query=query), "news": reverse("lti:frame", args=[secret])}
        return _framable(request, "new_window", context)
    # Whoever made a link on another site must not get what its follower then chooses.
    is_from_our_frame = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    nonce, frame = handshake.digest(secret), asked.get("frame", "")[:64] if is_from_our_frame else ""
    answer_to = address(request, "lti:launch")
    response = redirect(handshake.question_url(platform, asked, nonce=nonce, frame=frame, answer_to=answer_to))
    response.set_cookie(
        cookie_name(nonce),
        secret,
        max_age=LAUNCH_LASTS,
        path="/lti/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@login_not_required
@csrf_exempt
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    """A POST from another site brings no cookies. The GET that follows does, and is checked for ours."""
    from eduadapt.lti.answers import check_answer

    return redirect("lti:enter", launches.accept(check_answer(request.POST)).pk)


@login_not_required
@require_safe
@xframe_options_exempt
def frame(request: HttpRequest, secret: str) -> HttpResponse:
    """Moodle and Canvas take a choice of work only from their own frame, which therefore asks here until it is made."""
    opened = recent_launches().filter(frame=handshake.digest(secret)).order_by("at").last()
    if opened and opened.reply:
        return reply_page(request, opened)
    return HttpResponse(status=204 if opened and opened.claims is None else 202)
