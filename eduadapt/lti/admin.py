from django.contrib import admin
from lti_tool import models as library
from lti_tool.admin import LtiRegistrationAdmin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.lti.models import Column, CourseLink, Grade, Launch


@admin.register(CourseLink)
class CourseLinkAdmin(HistoryAdmin):
    list_display = ["context", "course", "used_on", "synced_at", "roster_problem"]
    search_fields = ["context__title", "course__title"]


@admin.register(Column)
class ColumnAdmin(HistoryAdmin):
    list_display = ["activity", "link", "sends", "failing_since", "problem"]
    search_fields = ["activity__title"]


@admin.register(Grade)
class GradeAdmin(HistoryAdmin):
    list_display = ["learner", "column", "state", "tried_at", "problem"]
    list_filter = ["state"]
    search_fields = ["learner__name"]


@admin.register(Launch)
class LaunchAdmin(HistoryAdmin):
    list_display = ["at", "context", "user"]
    fields = ["at", "context", "sub", "user"]
    search_fields = ["sub"]


@admin.register(library.Key)
class KeyAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["datetime_created", "is_active"]
    exclude = ["private_key"]


admin.site.unregister(library.LtiRegistration)


@admin.register(library.LtiRegistration)
class PlatformAdmin(HistoryAdmin):
    """django-lti's own would change whose word opens accounts, and leave no audit entry."""

    list_display = LtiRegistrationAdmin.list_display
    exclude = ["private_key"]


@admin.register(library.LtiUser)
class PlatformUserAdmin(HistoryAdmin):
    """Deleting one disconnects the account from its platform."""

    is_disposable = True
    list_display = ["sub", "registration", "auth_user"]
    list_select_related = ["registration", "auth_user"]
    search_fields = ["sub", "auth_user__name", "auth_user__username"]


admin.site.register(
    [
        library.LtiDeployment,
        library.LtiContext,
        library.LtiMembership,
        library.LtiPlatformInstance,
        library.LtiResourceLink,
        library.LtiLineItem,
    ],
    HistoryAdmin,
)
