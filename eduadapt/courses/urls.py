from django.urls import URLPattern, URLResolver, include, path

from eduadapt.courses.views import assigning, courses, deleting, entering, home, join_codes, lists, rosters, students

in_a_course = [
    path("", courses.front_page, name="course"),
    path("settings/", courses.settings, name="settings"),
    path("copy/", courses.copy_for_new_term, name="copy"),
    path("delete/", deleting.delete_course, name="delete"),
    path("restore/", deleting.restore, name="restore"),
    path("teachers/", courses.add_teacher, name="add_teacher"),
    path("teachers/<int:user_id>/remove/", courses.remove_teacher, name="remove_teacher"),
    path("topics/", lists.index, {"kind": lists.TOPICS}, name="topics"),
    path("topics/<int:item_id>/", lists.edit, {"kind": lists.TOPICS}, name="topic"),
    path("groups/", lists.index, {"kind": lists.GROUPS}, name="groups"),
    path("groups/<int:item_id>/", lists.edit, {"kind": lists.GROUPS}, name="group"),
    path("students/", students.index, name="students"),
    path("roster/", rosters.upload, name="roster"),
    path("roster/<uuid:file_id>/", rosters.preview, name="roster_preview"),
    path("slips/", rosters.slips, name="slips"),
    path("join-codes/", join_codes.index, name="join_codes"),
    path("join-codes/<int:code_id>/", join_codes.project, name="join_code"),
]

about_a_student = [
    path("", students.student, name="student"),
    path("name/", students.rename, name="rename"),
    path("reset/", students.reset, name="reset"),
    path("merge/", students.merge, name="merge"),
    path("merge/<uuid:other_id>/", students.merge_pair, name="merge_pair"),
    path("excuse/<uuid:activity_id>/", assigning.excuse, name="excuse"),
]

pages: list[URLPattern | URLResolver] = [
    path("join/", entering.enter_code, name="code"),
    path("join/<str:code>/", entering.join, name="join"),
    path("welcome/<str:code>/", entering.welcome, name="welcome"),
    path("invitations/<uuid:enrolment_id>/", home.invitation, name="invitation"),
    path("courses/deleted/", deleting.recently_deleted, name="deleted"),
    path("courses/new/", courses.create, name="create"),
    path("courses/<uuid:course_id>/", include(in_a_course)),
    path("students/<uuid:enrolment_id>/", include(about_a_student)),
    path("activities/<uuid:activity_id>/assign/", assigning.assign, name="assign"),
    path("activities/<uuid:activity_id>/unassign/", assigning.unassign, name="unassign"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("", include((pages, "courses"))),
]
