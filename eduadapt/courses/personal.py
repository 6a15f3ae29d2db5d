"""What courses store about people."""

from django.utils.translation import gettext_lazy as _

from eduadapt.registry import Personal, declare_personal

declare_personal(
    "courses",
    nobody="Activity Group JoinCode Topic",
    Course=Personal(by="teachers former_teachers", title=_("courses taught")),
    Enrolment=Personal(by="learner", found_by="listed_name listed_username listed_email"),
    Assignment=Personal(by="learner"),
    Result=Personal(by="learner"),
    StagedFile=Personal(by="user", title=_("uploads in preview")),
)
