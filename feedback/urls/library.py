from django.urls import path

from feedback.views import adding, bookmarklet, documents, library

urlpatterns = [
    path("reading/", library.shelf, name="shelf"),
    path("courses/<uuid:course_id>/reading/", library.course, name="course"),
    path("reading/<uuid:library_id>/library/", library.documents, name="library"),
    path("reading/<uuid:library_id>/options/", library.settings, name="settings"),
    path("reading/<uuid:library_id>/add/", adding.add, name="add"),
    path("reading/batches/<uuid:batch_id>/", adding.batch, name="batch"),
    path("reading/batches/<uuid:batch_id>/undo/", adding.undo, name="undo_batch"),
    path("reading/rate/", bookmarklet.rate_page, name="rate_page"),
    path("documents/<int:document_id>/", documents.read, name="document"),
    path("documents/<int:document_id>/rate/", documents.rate, name="rate"),
    path("documents/<int:document_id>/edit/", documents.edit, name="edit_document"),
    path("documents/<int:document_id>/remove/", documents.remove, name="remove_document"),
    path("documents/<int:document_id>/share/", documents.share, name="share"),
    path("documents/<int:document_id>/take-back/", documents.take_back, name="take_back"),
]
