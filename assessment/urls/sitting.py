from django.urls import path

from assessment.views import invigilating, outcomes, taking, walkthrough

urlpatterns = [
    path("attempts/<uuid:attempt_id>/", taking.attempt, name="attempt"),
    path("attempts/<uuid:attempt_id>/continue/", outcomes.go_on, name="go_on"),
    path("attempts/<uuid:attempt_id>/answers/", outcomes.reveal_keys, name="reveal_keys"),
    path("quizzes/<uuid:quiz_id>/start/", outcomes.start, name="start"),
    path("quizzes/<uuid:quiz_id>/try/", walkthrough.walkthrough, name="walkthrough"),
    path("quizzes/<uuid:quiz_id>/live/", invigilating.live, name="live"),
    path("quizzes/<uuid:quiz_id>/exceptions/", invigilating.allowances, name="allowances"),
    path("attempts/<uuid:attempt_id>/reopen/", invigilating.reopen, name="reopen"),
]
