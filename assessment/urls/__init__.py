from assessment.urls import analysis, bank, exchange, marking, model, quizzes, results, sitting

app_name = "assessment"
urlpatterns = [
    route
    for part in (sitting, quizzes, bank, exchange, model, results, analysis, marking)
    for route in part.urlpatterns
]
