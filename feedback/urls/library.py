from django.urls import path

from feedback.views import documents, library

urlpatterns = [
    path("reading/", library.shelf, name="shelf"),
    path("courses/<uuid:course_id>/reading/", library.course, name="course"),
    path("reading/<uuid:library_id>/library/", library.documents, name="library"),
    path("reading/<uuid:library_id>/options/", library.settings, name="settings"),
    path("documents/<int:document_id>/", documents.read, name="document"),
    path("documents/<int:document_id>/rate/", documents.rate, name="rate"),
    path("documents/<int:document_id>/edit/", documents.edit, name="edit_document"),
    path("documents/<int:document_id>/remove/", documents.remove, name="remove_document"),
    path("documents/<int:document_id>/share/", documents.share, name="share"),
    path("documents/<int:document_id>/take-back/", documents.take_back, name="take_back"),
]
