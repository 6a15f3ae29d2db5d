"""Which course or learner a row belongs to, in whichever app. It is read off the cascades, so no model is forgotten."""

from collections.abc import Collection
from functools import cache
from typing import TypeVar
from uuid import UUID

from django.db import models

Root = TypeVar("Root", bound=models.Model)


def relations_to(model: type[models.Model]) -> list["models.ForeignKey[models.Model]"]:
    """The foreign keys whose rows are deleted along with this model's."""
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE
    ]


@cache
def paths_to(root: type[models.Model]) -> dict[type[models.Model], str]:
    """For each model whose rows go with the root's, the shortest lookup that leads to the root's id."""
    paths, reached = {root: "pk"}, [root]
    for model in reached:
        for key in relations_to(model):
            if key.model not in paths:
                paths[key.model] = f"{key.name}__{paths[model]}"
                reached.append(key.model)
    return paths


def owner_of(root: type[Root], ids: Collection[UUID]) -> Root | None:
    """The course, deleted or not, or the learner to which a row with one of these ids belongs."""
    first, *others = (
        model._base_manager.filter(pk__in=ids).order_by().values_list(path, flat=True)
        for model, path in paths_to(root).items()
        if isinstance(model._meta.pk, models.UUIDField)
    )
    return root._base_manager.filter(pk__in=list(first.union(*others, all=True))).first()
