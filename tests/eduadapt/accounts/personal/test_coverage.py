"""Every model, and every way from one to a person, must be declared in its app's `personal.py`."""

from dataclasses import replace

from django.apps import apps
from django.db import models
from django.test.utils import isolate_apps

from eduadapt import registry
from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.personal.rows import cascades, declared, relations
from eduadapt.courses.models import Enrolment
from eduadapt.registry import Personal


def gaps(extra=(), **changes):
    declared()
    declarations = registry.personal_data | {name.replace("_", "."): each for name, each in changes.items()}
    every = [*apps.get_models(), *extra]
    erased = {User, Learner} | {
        model
        for model in every
        if (each := declarations.get(model._meta.label))
        and (each.also or any(map(cascades, relations(model, f"{each.by} {each.along}"))))
    }
    found = [model._meta.label for model in every if model._meta.label not in declarations]
    for model in every:
        personal = declarations.get(model._meta.label) or Personal()
        relations(model, f"{personal.secret} {personal.names_in} {personal.found_by}")
        named = set(relations(model, f"{personal.by} {personal.along} {personal.about}"))
        leading = {
            field
            for field in (*model._meta.concrete_fields, *model._meta.many_to_many)
            if field.related_model in (User, Learner)
            or (field.related_model in erased and getattr(field.remote_field, "on_delete", None) != models.SET_NULL)
        }
        # Any other rule would make an erasure fail, or leave a dangling id.
        stuck = {
            field
            for field in leading
            if not field.many_to_many and field.remote_field.on_delete not in (models.CASCADE, models.SET_NULL)
        }
        found += sorted(f"{model._meta.label}.{field.name}" for field in (leading ^ named) | stuck)
    return found


def test_every_model_and_every_relation_to_a_person_is_declared():
    assert gaps() == []


@isolate_apps("eduadapt.courses")
def test_a_new_model_is_a_gap_until_its_relations_are_declared():
    class Diary(models.Model):
        enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
        reader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

        class Meta:
            app_label = "courses"

        def __str__(self):
            return "Diary"

    known = set(gaps())
    relations = {"courses.Diary.enrolment", "courses.Diary.reader"}
    assert set(gaps([Diary])) - known == {"courses.Diary", *relations}
    assert set(gaps([Diary], courses_Diary=None)) - known == relations
    assert set(gaps([Diary], courses_Diary=Personal(by="enrolment reader"))) == known


def test_a_new_relation_of_a_declared_model_is_a_gap():
    mark = declared()[apps.get_model("assessment.Mark")]
    assert set(gaps(assessment_Mark=replace(mark, by="attempt"))) - set(gaps()) == {"assessment.Mark.user"}
