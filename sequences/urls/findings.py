from django.urls import path

from sequences.views import findings, rules

urlpatterns = [
    path("studies/<uuid:study_id>/findings/", findings.findings, name="findings"),
    path("studies/<uuid:study_id>/findings/again/", findings.analyse_again, name="analyse_again"),
    path("studies/<uuid:study_id>/findings/decision-table.csv", findings.decision_table, name="decision_table"),
    path("studies/<uuid:study_id>/rule/", rules.rule, name="rule"),
    path("studies/<uuid:study_id>/rule/withdraw/", rules.withdraw_rule, name="withdraw_rule"),
    path("studies/<uuid:study_id>/rule/next-groups/", rules.start_groups, name="start_groups"),
    path("studies/<uuid:study_id>/rule/next-course/", rules.start_course, name="start_course"),
    path("studies/<uuid:study_id>/teaching-groups/", rules.teaching_groups, name="teaching_groups"),
]
