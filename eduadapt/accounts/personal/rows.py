"""Follow the apps' declarations and the foreign keys from a person to their rows."""

from functools import cache, reduce
from importlib import import_module
from operator import or_
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.db.models import CASCADE, Model, Q, QuerySet
from django.utils.module_loading import autodiscover_modules

from eduadapt import registry
from eduadapt.registry import Personal

if TYPE_CHECKING:
    from eduadapt.accounts.personal.people import Person


@cache
def declared() -> dict[type[Model], Personal]:
    """The models that hold personal data, in the order of their apps."""
    import_module("eduadapt.accounts.personal.declarations")
    autodiscover_modules("personal")
    return {model: each for model in apps.get_models() if (each := registry.personal_data.get(model._meta.label))}


def relations(model: type[Model], names: str) -> list[Any]:
    return [model._meta.get_field(name) for name in names.split()]


def cascades(relation: Any) -> bool:
    return not relation.many_to_many and relation.remote_field.on_delete is CASCADE


def rows_of(person: "Person", model: type[Model], *, along: bool = False) -> QuerySet[Any]:
    """The rows that are theirs and go with them. With `along`, also other people's that go."""
    personal, along = declared()[model], along and takes_others_along(model)
    if (model, along) not in person.known:
        conditions = [Q(pk=root.pk) for root in person.roots if isinstance(root, model)]
        conditions += [personal.also(person)] if personal.also else []
        for relation in filter(cascades, relations(model, f"{personal.by} {personal.along if along else ''}")):
            conditions.append(Q(**{f"{relation.name}__in": rows_of(person, relation.related_model, along=along)}))
        person.known[model, along] = any_of(model, conditions)
    rows: QuerySet[Any] = person.known[model, along]
    return rows.all()


def takes_others_along(model: type[Model]) -> bool:
    personal = declared()[model]
    owners = filter(cascades, relations(model, personal.by))
    return bool(personal.along) or any(takes_others_along(each.related_model) for each in owners)


def rows_naming(person: "Person", model: type[Model], names: str) -> QuerySet[Any]:
    """The rows that outlive them, but point to them by one of these relations."""
    staying = [each for each in relations(model, names) if not cascades(each)]
    return any_of(model, [Q(**{f"{each.name}__in": rows_of(person, each.related_model)}) for each in staying])


def any_of(model: type[Model], conditions: list[Q]) -> QuerySet[Any]:
    """An empty `Q` matches nothing here. Rows that a default manager hides count too."""
    conditions = list(filter(None, conditions))
    return model._base_manager.filter(reduce(or_, conditions)) if conditions else model._base_manager.none()


def no_rows(person: "Person") -> Q:
    """For `Personal.shown`, where only an administrator's export holds the rows."""
    return Q(pk__in=[])
