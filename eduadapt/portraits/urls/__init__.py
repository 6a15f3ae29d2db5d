from eduadapt.portraits.urls import digest, groups, portraits, tables, warning

app_name = "portraits"
urlpatterns = [
    *portraits.urlpatterns,
    *tables.urlpatterns,
    *groups.urlpatterns,
    *warning.urlpatterns,
    *digest.urlpatterns,
]
