from sequences.urls import findings, questionnaires, studies

app_name = "sequences"
urlpatterns = [*questionnaires.urlpatterns, *studies.urlpatterns, *findings.urlpatterns]
