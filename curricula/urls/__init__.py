from curricula.urls import advising, forecasts, plans, programmes, storyboards

app_name = "curricula"
urlpatterns = [
    pattern for part in (storyboards, programmes, advising, plans, forecasts) for pattern in part.urlpatterns
]
