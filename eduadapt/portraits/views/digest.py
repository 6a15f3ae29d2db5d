from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services.addresses import trusted_address
from eduadapt.accounts.views.switches import only_with
from eduadapt.portraits.models import Digest
from eduadapt.portraits.queries.digest import digest_to_stop, told_of
from eduadapt.portraits.services.digest import subscribe, unsubscribe


@only_with("HAS_MAIL")
def own(request: HttpRequest) -> HttpResponse:
    teacher = signed_in(request)
    if not (teacher.is_teacher or teacher.courses_taught.exists()):
        raise PermissionDenied
    if request.method == "POST":
        is_wanted = "on" in request.POST
        (subscribe if is_wanted else unsubscribe)(teacher)
        messages.success(request, _("The weekly digest is on.") if is_wanted else _("The weekly digest is off."))
        return redirect("portraits:digest")
    context = {
        "digest": Digest.objects.filter(user=teacher).first(),
        "address": trusted_address(teacher),
        "page": Paginator(told_of(teacher), 100).get_page(request.GET.get("page")),
    }
    return render(request, "portraits/digest/own.html", context)


@csrf_exempt
@login_not_required
@only_with("HAS_MAIL")
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """Mail programs post here with no session, as RFC 8058 lays down. Only opening it changes nothing."""
    digest = digest_to_stop(token)
    if digest and request.method == "POST":
        unsubscribe(digest.user)
    return render(request, "portraits/digest/stop.html", {"digest": digest_to_stop(token)})
