from allauth.account.views import LogoutView
from django.urls import include, path

from eduadapt.accounts.views import audit, entering, own, people

pages = [
    path("admin/login/", entering.admin_sign_in, name="admin_sign_in"),
    path("set-up/<str:token>/", entering.first_administrator, name="first_administrator"),
    path("demo/<str:token>/", entering.demo_sign_in, name="demo_sign_in"),
    path("account/", own.account, name="account"),
    path("account/password/", own.password, name="password"),
    path("people/", people.people, name="people"),
    path("audit/", audit.audit_log, name="audit"),
    path("people/registration/", people.registration, name="registration"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/<int:user_id>/reset/", people.reset, name="reset"),
]

urlpatterns = [
    # allauth looks these four up by name.
    path("sign-in/", entering.sign_in, name="account_login"),
    path("sign-out/", LogoutView.as_view(), name="account_logout"),
    path("register/", entering.register, name="account_signup"),
    path("switched-off/", entering.switched_off, name="account_inactive"),
    path("", include((pages, "accounts"))),
]
