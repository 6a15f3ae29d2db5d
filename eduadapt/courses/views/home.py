"""Each person's answer to "what do I do next?"."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.accounts.queries import signed_in
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.access import invitation_for
from eduadapt.courses.queries.deleted import restorable_by
from eduadapt.courses.queries.progress import current_work
from eduadapt.courses.queries.work import to_do_list
from eduadapt.courses.services import joining

Status = Enrolment.Status


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    places = Enrolment.objects.filter(learner__user=user, course__deleted_at=None)
    places = places.select_related("course", "group").order_by("course__title")
    enrolled = [each for each in places if each.status == Status.ACTIVE]
    students = Count("enrolments", filter=Q(enrolments__status=Status.ACTIVE))
    taught = sorted(user.courses_taught.annotate(size=students), key=lambda each: (each.has_ended, each.title))
    panels = [panel for find in registry.home_panels if (panel := find(user))]
    has_role = taught or user.is_teacher or user.is_superuser or any(panel.is_role for panel in panels)
    context = {
        "panels": panels,
        "invitations": places.filter(status=Status.INVITED).prefetch_related("course__teachers"),
        "enrolments": sorted(enrolled, key=lambda each: each.course.has_ended),
        "work": to_do_list([each for each in enrolled if not each.course.has_ended]),
        "taught": taught,
        "notices": registry.notices_for(taught),
        "progress": current_work([course for course in taught if not course.has_ended]),
        "is_student": bool(enrolled) or not has_role,
        "has_deleted": (has_role or not enrolled) and restorable_by(user).exists(),
        "chores": registry.chores,
        "other_teachers": user.is_superuser and User.objects.filter(is_teacher=True).exclude(pk=user.pk).count(),
    }
    return render(request, "courses/home.html", context)


@require_POST
def invitation(request: HttpRequest, enrolment_id: UUID) -> HttpResponse:
    invited = invitation_for(request.user, enrolment_id)
    if "accept" in request.POST:
        joining.accept_invitation(invited)
        return redirect(invited.course)
    joining.drop_invitations(invited.course, [invited])
    messages.success(request, _("You have declined the invitation."))
    return redirect("home")
