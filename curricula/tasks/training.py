"""Learn a programme's estimates from its transcripts, and then test them."""

from collections import Counter
from dataclasses import replace
from uuid import UUID

from curricula.estimates import SMALLEST_GROUP, History, train, validate
from curricula.estimates.paths import Paths
from curricula.estimates.privacy import END
from curricula.models import EstimateVersion, Estimator, Programme
from curricula.queries.profiles import profiles_of
from curricula.queries.programmes import rules_for
from curricula.queries.records import history_of
from curricula.queries.trained import VALIDATE, read_current
from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job

# How much of a job is done once the history is read.
READ = 0.2


def train_estimates(run: Run) -> None:
    programme = Programme.objects.filter(pk=UUID(run.subject)).first()
    if programme is None:
        return
    history, profiles = _history(programme)
    models = train(history, lambda done: run.report(READ + (1 - READ) * done))
    version = EstimateVersion(
        programme=programme,
        graded_students=len(history.graded().present),
        former_students=len(models.paths.gpa),
        profiles=profiles,
    )
    if (before := read_current(programme.pk)) and _gives_away(before.models.paths, models.paths):
        models = replace(models, paths=before.models.paths, similarity=before.models.similarity)
        version.is_tree_held = True
    version.content = models.to_bytes()
    with run.publishing():
        if not Programme.objects.filter(pk=programme.pk).exists():
            return
        version.save()
        Estimator.objects.update_or_create(programme=programme, defaults={"current": version})
        programme.estimate_versions.exclude(pk=version.pk).defer("content").delete()
        request_job(VALIDATE, run.subject)


def validate_estimates(run: Run) -> None:
    version = EstimateVersion.objects.filter(estimator=UUID(run.subject)).defer("content").first()
    if version is None:
        return
    history, _profiles = _history(version.programme)
    if found := validate(history, lambda done: run.report(READ + (1 - READ) * done)):
        with run.publishing():
            EstimateVersion.objects.filter(pk=version.pk).update(validation=found.to_json())


def _history(programme: Programme) -> tuple[History, int]:
    """With the number of students who have a profile."""
    profiles, fields = profiles_of(programme.students.all()), dict(programme.subjects.values_list("code", "field"))
    return History.of(history_of(programme, profiles), rules_for(programme).grading, fields), len(profiles)


def _gives_away(old: Paths, new: Paths) -> bool:
    """Whether a student who saw both trees would see a difference that is about too few people."""
    if len(old.gpa) < SMALLEST_GROUP or old.grading.highest != new.grading.highest:
        return False
    for by_group in (False, True):
        before, after = _people(old, by_group=by_group), _people(new, by_group=by_group)
        if 0 < max((before - after).total(), (after - before).total()) < SMALLEST_GROUP:
            return True
    return False


def _people(paths: Paths, *, by_group: bool) -> Counter[tuple[float, ...]]:
    keys, columns = paths.keys.tolist(), (paths.gpa.round(9).tolist(), paths.group.tolist(), paths.steps.T.tolist())
    return Counter(
        (gpa, group * by_group, *(keys[step] for step in steps if step != END))
        for gpa, group, steps in zip(*columns, strict=True)
    )
