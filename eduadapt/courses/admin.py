from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from eduadapt.accounts.audited_admin import IN_ADMIN, AuditedAdmin
from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import audit
from eduadapt.admin_base import HistoryAdmin
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Group, JoinCode, Result, StagedFile, Topic
from eduadapt.courses.queries.deleted import KEPT_FOR
from eduadapt.courses.services.deleting import delete_course


@admin.register(Course)
class CourseAdmin(admin.ModelAdmin):
    list_display = ["title", "starts_on", "ends_on", "time_zone"]
    search_fields = ["title", "teachers__name"]
    ordering = ["title"]
    autocomplete_fields = ["teachers", "copied_from"]
    view_on_site = False

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        course, actor = form.instance, signed_in(request)
        before = set(course.teachers.all())
        super().save_related(request, form, formsets, change)
        after = set(course.teachers.all())
        audit.record(actor, audit.Action.TEACHER_ADDED, after - before, IN_ADMIN, course=course)
        audit.record(actor, audit.Action.TEACHER_REMOVED, before - after, IN_ADMIN, course=course)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Nothing goes with a course yet, since it can be restored as if its teacher had deleted it."""
        kept = _("%(title)s, which stays under Recently deleted for %(days)d days")
        return [kept % {"title": course, "days": KEPT_FOR.days} for course in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Course) -> None:
        delete_course(signed_in(request), obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Course]) -> None:
        for course in queryset:
            self.delete_model(request, course)


@admin.register(Group, Topic)
class NamedAdmin(admin.ModelAdmin):
    list_display = ["name", "course"]
    search_fields = ["name", "course__title"]
    autocomplete_fields = ["course"]


@admin.register(Enrolment)
class EnrolmentAdmin(AuditedAdmin):
    role_fields = ["course", "learner", "status"]
    list_display = ["learner", "course", "group", "status"]
    list_select_related = ["learner", "course", "group"]
    list_filter = ["status"]
    search_fields = ["learner__name", "course__title"]
    autocomplete_fields = ["course", "learner", "group"]

    def subject_of(self, record: Enrolment) -> audit.Subject:
        return record.learner

    def course_of(self, record: Enrolment) -> Course:
        return record.course


@admin.register(JoinCode)
class JoinCodeAdmin(admin.ModelAdmin):
    list_display = ["code", "course", "group", "is_open"]
    list_select_related = ["course", "group"]
    list_filter = ["is_open"]
    search_fields = ["code", "course__title"]
    autocomplete_fields = ["course", "group"]
    readonly_fields = ["code"]


@admin.register(Activity)
class ActivityAdmin(admin.ModelAdmin):
    """The app of its kind makes an activity and looks after the rest of it."""

    list_display = ["title", "kind", "course", "created_at"]
    list_filter = ["kind"]
    search_fields = ["title", "course__title"]
    ordering = ["-created_at"]
    readonly_fields = ["course", "kind", "link", "obstacle"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Activity | None = None) -> bool:
        return False


@admin.register(Assignment)
class AssignmentAdmin(admin.ModelAdmin):
    list_display = ["activity", "group", "learner", "due_at"]
    list_select_related = ["activity", "group", "learner"]
    search_fields = ["activity__title", "learner__name"]
    autocomplete_fields = ["activity", "group", "learner"]


@admin.register(Result)
class ResultAdmin(HistoryAdmin):
    list_display = ["learner", "activity", "status", "band", "score", "is_exact", "known_at"]
    list_filter = ["status", "is_exact"]
    search_fields = ["learner__name", "activity__title"]


@admin.register(StagedFile)
class StagedFileAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["name", "course", "user", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[StagedFile]:
        return super().get_queryset(request).defer("content")
