"""The list of students by risk."""

from typing import Any

from django.http import QueryDict

from eduadapt.courses.models import Course


def risk_context(course: Course, query: QueryDict) -> dict[str, Any]:
    """What `portraits/_risk.html` needs, all under the key `risk`. It reads `group` and `risk_page` from the query."""
    return {"risk": None}
