"""What a student, or a whole class, would have earned on the full test."""

from assessment.routing.estimates.student import StudentEstimate, estimate_student, expected_points, typical_points
from assessment.routing.estimates.whole_class import ClassEstimate, Share, estimate_class
from assessment.routing.ranges import RANGE_COVERAGE

__all__ = [
    "RANGE_COVERAGE",
    "ClassEstimate",
    "Share",
    "StudentEstimate",
    "estimate_class",
    "estimate_student",
    "expected_points",
    "typical_points",
]
