from django.urls import path

from eduadapt.accounts.personal import views

app_name = "personal"
urlpatterns = [
    path("account/data/", views.own, name="own"),
    path("people/data/", views.find, name="find"),
    path("people/data/<str:label>/<str:pk>/", views.person, name="person"),
    path("people/data/<str:label>/<str:pk>/export/", views.export, name="export"),
]
