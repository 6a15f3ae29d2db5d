from curricula.models.programmes import ElectiveGroup, EntryYear, Listing, Programme, Subject
from curricula.models.storyboards import Storyboard, StoryboardVersion, Walk

__all__ = ["ElectiveGroup", "EntryYear", "Listing", "Programme", "Storyboard", "StoryboardVersion", "Subject", "Walk"]
