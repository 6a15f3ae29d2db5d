from eduadapt.courses.models.activities import Activity, AppendOnly, Assignment, Result
from eduadapt.courses.models.courses import Course, Enrolment, Group, JoinCode, StagedFile, Topic

__all__ = [
    "Activity",
    "AppendOnly",
    "Assignment",
    "Course",
    "Enrolment",
    "Group",
    "JoinCode",
    "Result",
    "StagedFile",
    "Topic",
]
