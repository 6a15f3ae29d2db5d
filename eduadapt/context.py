from django.conf import settings
from django.http import HttpRequest

from eduadapt import registry


def site(request: HttpRequest) -> dict[str, object]:
    return {
        "is_demo": settings.IS_DEMO,
        "has_mail": settings.HAS_MAIL,
        "sso_name": settings.OIDC_ISSUER and settings.OIDC_NAME,
        "course_tabs": registry.course_tabs,
        "site_links": registry.site_links,
    }
