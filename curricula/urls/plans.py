from django.urls import path

from curricula.views import plan_boards, plans

ONE = "plans/<uuid:plan_id>/"

urlpatterns = [
    path("degrees/<uuid:student_id>/plans/", plans.plans_page, name="plans"),
    path(ONE, plan_boards.board_page, name="plan"),
    path(f"{ONE}change/", plan_boards.change, name="plan_change"),
    path(f"{ONE}review/", plans.review_page, name="plan_review"),
    path(f"{ONE}settings/", plans.settings_page, name="plan_settings"),
    path(f"{ONE}export/", plans.export, name="plan_export"),
]
