from django.urls import path

from eduadapt.lti.views import arriving, courses, doors, platforms

app_name = "lti"
urlpatterns = [
    path("lti/keys/", doors.keys, name="keys"),
    path("lti/login/", doors.login, name="login"),
    path("lti/launch/", doors.launch, name="launch"),
    path("lti/frames/<str:secret>/", doors.frame, name="frame"),
    path("lti/launches/<uuid:launch_id>/", arriving.enter, name="enter"),
    path("lti/launches/<uuid:launch_id>/account/", arriving.account, name="account"),
    path("lti/launches/<uuid:launch_id>/onward/", arriving.arrive, name="arrive"),
    path("lti/launches/<uuid:launch_id>/course/", arriving.link, name="link"),
    path("lti/launches/<uuid:launch_id>/work/", arriving.choose, name="choose"),
    path("lti/platforms/", platforms.platforms, name="platforms"),
    path("lti/platforms/<int:platform_id>/", platforms.platforms, name="platform"),
    path("courses/<uuid:course_id>/platform/", courses.course, name="course"),
    path("lti/links/<uuid:link_id>/", courses.change_link, name="change_link"),
    path("lti/columns/<uuid:column_id>/", courses.change_column, name="change_column"),
]
