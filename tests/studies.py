"""Small studies for tests."""

from django.urls import reverse

from eduadapt.courses.models import Assignment
from sequences.models import ImportedScore
from sequences.services.studies import add_unit, create_study, set_handouts

UNITS = ("Main idea", "Vocabulary", "Inference")


def make_study(course, orders=((1, 2, 3), (3, 2, 1)), *, assigned=True, title="Reading skills"):
    """Three units, whose texts are "Text of Main idea." and so on. Its tests are imported ones."""
    study = create_study(course, title)
    for name in UNITS:
        add_unit(study, name, f"Text of {name}.")
    set_handouts(study, orders)
    if assigned:
        Assignment.objects.create(activity=study.activity)
    return study


def give_scores(study, stage, percents):
    """`percents` maps users to their scores. It asks for no analysis."""
    ImportedScore.objects.bulk_create(
        ImportedScore(study=study, learner=user.learner, stage=stage, percent=percent)
        for user, percent in percents.items()
    )


def url(name, *things):
    return reverse(f"sequences:{name}", args=[getattr(thing, "pk", thing) for thing in things])
