from django.urls import path

from feedback.views import concepts, ontologies

urlpatterns = [
    path("reading/<uuid:library_id>/map/", concepts.overview, name="map"),
    path("reading/<uuid:library_id>/map/<slug:key>/", concepts.concept, name="concept"),
    path("reading/<uuid:library_id>/ontologies/", ontologies.files, name="ontologies"),
    path("reading/ontologies/<uuid:file_id>/", ontologies.preview, name="ontology"),
    path("reading/ontologies/<uuid:file_id>/remove/", ontologies.remove, name="remove_ontology"),
]
