"""A student's profile, and the tree of former students with one like it."""

from collections.abc import Sequence

from curricula.estimates.history import History
from curricula.estimates.paths import PathTree
from curricula.estimates.records import Entry, NoEstimateError, Profile, Reason, Transcript
from curricula.estimates.training import Models


def normalised(score: float | None, lowest: float, highest: float) -> float:
    """A questionnaire's score as one dimension of a profile."""
    return float("nan") if score is None else (score - lowest) / (highest - lowest)


def similar_tree(models: Models, plan: Sequence[Entry], profile: Profile | None, *, for_student: bool) -> PathTree:
    """The tree of similar students only. Raises `NoEstimateError`."""
    if models.similarity is None:
        raise NoEstimateError(Reason.NO_PROFILES)
    history = History.of([Transcript(plan, profile=profile)], models.grading)
    return models.paths.tree(for_student=for_student, group=int(models.similarity.groups_of(history)[0]))
