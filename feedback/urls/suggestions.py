from django.urls import path

from feedback.views import links, suggestions

urlpatterns = [
    path("reading/<uuid:library_id>/", suggestions.suggestions, name="suggestions"),
    path("reading/<uuid:library_id>/interests/", suggestions.interests, name="interests"),
    path("reading/<uuid:library_id>/model/", suggestions.model, name="model"),
    path("reading/<uuid:library_id>/train/", suggestions.train, name="train"),
    path("reading/<uuid:library_id>/links/", links.links, name="links"),
    path("reading/links/<int:link_id>/keep/", links.keep, name="keep_link"),
]
