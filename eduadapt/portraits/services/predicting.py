"""Set up a course's pass prediction, and ask the worker for it."""

from eduadapt.courses.models import Course


def request_prediction(course: Course) -> None:
    """Ask for fresh predictions. A course with no outcome chosen needs none."""
