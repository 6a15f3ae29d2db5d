from django.urls import path

from assessment.views import bank, bulk, editing, media, passages

urlpatterns = [
    path("courses/<uuid:course_id>/questions/", bank.bank, name="bank"),
    path("courses/<uuid:course_id>/questions/new/", editing.new_question, name="new_question"),
    path("courses/<uuid:course_id>/questions/several/", bulk.bulk_action, name="bulk_action"),
    path("questions/<uuid:question_id>/", editing.edit_question, name="edit_question"),
    path("questions/<uuid:question_id>/preview/", bank.preview_question, name="preview_question"),
    path("questions/<uuid:question_id>/delete/", bank.delete_question, name="delete_question"),
    path("quizzes/<uuid:quiz_id>/pick/", bank.pick_questions, name="pick"),
    path("courses/<uuid:course_id>/passages/", passages.passages, name="passages"),
    path("courses/<uuid:course_id>/passages/new/", passages.new_passage, name="new_passage"),
    path("passages/<uuid:passage_id>/", passages.edit_passage, name="edit_passage"),
    path("passages/<uuid:passage_id>/delete/", passages.delete_passage, name="delete_passage"),
    path("media/<str:name>", media.media, name="media"),
]
