from django.urls import include, path

from eduadapt.accounts.views import audit, entering, mail, own, people, second_factor, single_sign_on

pages = [
    path("admin/login/", entering.admin_sign_in, name="admin_sign_in"),
    path("set-up/<str:token>/", entering.first_administrator, name="first_administrator"),
    path("demo/<str:token>/", entering.demo_sign_in, name="demo_sign_in"),
    path("account/", own.account, name="account"),
    path("account/password/", own.password, name="password"),
    path("account/two-factor/", second_factor.own, name="own_second_factor"),
    path("sign-in/two-factor/", second_factor.ask, name="second_factor"),
    path("people/<int:user_id>/two-factor/off/", second_factor.take_off, name="take_off_second_factor"),
    path("account/address/", mail.address, name="address"),
    path("account/address/<str:token>/", mail.confirm, name="confirm_address"),
    path("sign-in/forgotten/", mail.forgotten, name="forgotten"),
    path("sign-in/forgotten/<int:user_id>/<str:token>/", mail.new_password, name="new_password"),
    path("sso/", single_sign_on.begin, name="sso"),
    path("sso/callback/", single_sign_on.callback, name="sso_callback"),
    path("sso/first-time/", single_sign_on.arrival, name="sso_arrival"),
    path("sso/not-me/", single_sign_on.not_me, name="sso_not_me"),
    path("sso/disconnect/", single_sign_on.disconnect, name="sso_disconnect"),
    path("people/<int:user_id>/disconnect/", single_sign_on.disconnect_person, name="disconnect_person"),
    path("people/", people.people, name="people"),
    path("audit/", audit.audit_log, name="audit"),
    path("people/registration/", people.registration, name="registration"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/<int:user_id>/reset/", people.reset, name="reset"),
]

urlpatterns = [
    # allauth looks these four up by name.
    path("sign-in/", entering.sign_in, name="account_login"),
    path("sign-out/", entering.sign_out, name="account_logout"),
    path("register/", entering.register, name="account_signup"),
    path("switched-off/", entering.switched_off, name="account_inactive"),
    path("", include((pages, "accounts"))),
]
