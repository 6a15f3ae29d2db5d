from feedback.urls import concepts, library, suggestions, teaching

app_name = "feedback"
urlpatterns = [pattern for part in (library, suggestions, concepts, teaching) for pattern in part.urlpatterns]
