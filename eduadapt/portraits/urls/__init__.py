from eduadapt.portraits.urls import groups, portraits, tables, warning

app_name = "portraits"
urlpatterns = [*portraits.urlpatterns, *tables.urlpatterns, *groups.urlpatterns, *warning.urlpatterns]
