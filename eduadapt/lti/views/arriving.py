"""From a proved launch to the work: who this is here, which course, and which activity."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt.accounts.freshness import has_signed_in_since
from eduadapt.accounts.models import User
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.signing_in import let_in
from eduadapt.courses.models import Activity, Course, Enrolment
from eduadapt.courses.queries.access import course_for_teacher, teaches
from eduadapt.courses.queries.work import work_of
from eduadapt.lti.claims import Message, Role
from eduadapt.lti.forms import LinkForm
from eduadapt.lti.handshake import expired
from eduadapt.lti.models import Launch
from eduadapt.lti.queries.access import account_of, cookie_name, launch_for, link_of, own_launch
from eduadapt.lti.queries.work import work_to_offer
from eduadapt.lti.services import accounts, launches, links
from eduadapt.lti.views.doors import address, reply_page


@login_not_required
def enter(request: HttpRequest, launch_id: UUID) -> HttpResponse:
    launch, message = launch_for(request, launch_id)
    if message.member.role != Role.INSTRUCTOR and link_of(launch) is None:
        launches.finish(launch)
        raise PermissionDenied(_("This course is not ready yet. Its teacher must open EduAdapt from it first."))
    if message.member.teaches and account_of(launch) is None:
        return redirect("lti:account", launch.pk)
    user, onward = launches.identify(launch, message.member), reverse("lti:arrive", args=[launch.pk])
    return redirect(onward) if user == request.user else let_in(request, user, onward)


def arrive(request: HttpRequest, launch_id: UUID) -> HttpResponse:
    launch, message = own_launch(request, launch_id)
    link = link_of(launch)
    if link is None:
        return redirect("lti:link", launch.pk)
    activity = links.follow_launch(link, message)
    if message.is_deep_linking:
        return redirect("lti:choose", launch.pk)
    launches.finish(launch)
    return _without_cookie(redirect(_destination(request, link.course, message, activity)), launch)


def _destination(request: HttpRequest, course: Course, message: Message, activity: Activity | None) -> str:
    if not teaches(request.user, course.pk):
        places = course.enrolments.filter(learner__user=signed_in(request), status=Enrolment.Status.ACTIVE)
        if not places:
            raise PermissionDenied(_("You were removed from this course in EduAdapt. Please ask its teacher."))
        if activity and activity not in [work.activity for work in work_of(list(places))]:
            messages.warning(request, _("That work is not open to you yet. Your teacher has to assign it."))
            return course.get_absolute_url()
    if message.lineage and activity is None:
        messages.warning(request, _("The link names work that is not in this course. A teacher can choose it again."))
    return activity.link if activity else course.get_absolute_url()


@login_not_required
def account(request: HttpRequest, launch_id: UUID) -> HttpResponse:
    """A teacher's first launch. A session that was open before it proves nothing on a shared computer."""
    launch, message = launch_for(request, launch_id)
    platform, user = launch.context.deployment.registration, request.user
    if not message.member.teaches or account_of(launch):
        return redirect("lti:enter", launch.pk)
    proved = user if isinstance(user, User) and has_signed_in_since(request, launch.at) else None
    if "sign_in" in request.POST:
        logout(request)
        return redirect_to_login(request.path)
    refusal = None
    try:
        if "connect" in request.POST and proved:
            accounts.connect(platform, message.member, proved)
        elif "new" in request.POST:
            accounts.identities(platform, [message.member])
    except PermissionDenied as error:
        refusal = error
    if request.method == "POST" and not refusal:
        return redirect("lti:enter", launch.pk)
    context = {"platform": platform, "member": message.member, "proved": proved, "refusal": refusal}
    return render(request, "lti/account.html", context)


def link(request: HttpRequest, launch_id: UUID) -> HttpResponse:
    launch, message = own_launch(request, launch_id)
    if link_of(launch):
        return redirect("lti:arrive", launch.pk)
    if message.member.role != Role.INSTRUCTOR:
        raise expired()
    teacher = signed_in(request)
    form = LinkForm(request.POST or None, teacher=teacher, message=message)
    if form.is_valid():
        links.link_course(teacher, launch.context, **form.choice)
        return redirect("lti:arrive", launch.pk)
    return render(request, "lti/link.html", {"form": form, "there": launch.context})


def choose(request: HttpRequest, launch_id: UUID) -> HttpResponse:
    launch, message = own_launch(request, launch_id)
    link = link_of(launch)
    if link is None or not message.is_deep_linking:
        raise expired()
    offered = work_to_offer(course_for_teacher(request.user, link.course_id))
    takes_many = message.deep_linking.get("accept_multiple") in (True, "true")
    context = {"link": link, "course": link.course, "offered": offered, "takes_many": takes_many}
    ticked = set() if "cancel" in request.POST else set(request.POST.getlist("work"))
    chosen = [each.activity for each in offered if str(each.activity.pk) in ticked][: None if takes_many else 1]
    if chosen or "cancel" in request.POST:
        from eduadapt.lti.services import deep_links  # loads the libraries for signing

        deep_links.reply(launch, link, message, chosen, address(request, "lti:launch"))
        if launch.frame:
            drafts = [each.activity for each in offered if each.is_draft and each.activity in chosen]
            return _without_cookie(render(request, "lti/chosen.html", {**context, "drafts": drafts}), launch)
        return _without_cookie(reply_page(request, launch), launch)
    if request.method == "POST":
        messages.error(request, _("Choose the work to add."))
    return render(request, "lti/choose.html", context)


def _without_cookie(response: HttpResponse, launch: Launch) -> HttpResponse:
    response.delete_cookie(cookie_name(launch.nonce), path="/lti/", samesite="Lax")
    return response
