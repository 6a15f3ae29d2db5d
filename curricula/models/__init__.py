from curricula.models.forecasts import EstimateVersion, Estimator, StudentProfile
from curricula.models.plans import Plan, PlanNote
from curricula.models.programmes import ElectiveGroup, EntryYear, Listing, Programme, Subject
from curricula.models.storyboards import Storyboard, StoryboardVersion, Walk
from curricula.models.transcripts import (
    ClaimCode,
    ProgrammeStudent,
    StoredTranscript,
    SubjectTally,
    TranscriptImport,
    Waiver,
)

__all__ = [
    "ClaimCode",
    "ElectiveGroup",
    "EntryYear",
    "EstimateVersion",
    "Estimator",
    "Listing",
    "Plan",
    "PlanNote",
    "Programme",
    "ProgrammeStudent",
    "StoredTranscript",
    "Storyboard",
    "StoryboardVersion",
    "StudentProfile",
    "Subject",
    "SubjectTally",
    "TranscriptImport",
    "Waiver",
    "Walk",
]
