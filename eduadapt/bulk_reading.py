"""Read a row for every student of a large class.

The ORM converts each value and sets each attribute by calls of their own, which takes several times longer than the
query. Here a whole column is converted at once.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)


def read_values(queryset: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    """As `values_list`, of whole columns: a key inside a JSON field is not supported."""
    compiler: Any = queryset.values_list(*fields).query.get_compiler(queryset.db)
    columns: list[Sequence[Any]] = list(zip(*chain.from_iterable(compiler.execute_sql()), strict=True))
    selected = [expression for expression, *_rest in compiler.select] if columns else []
    for place, (converters, expression) in compiler.get_converters(selected).items():
        if isinstance(expression.output_field, JSONField):
            columns[place] = json.loads(f"[{','.join([text or 'null' for text in columns[place]])}]")
            continue
        converted = stored = list(set(columns[place]))
        for convert in converters:
            converted = [convert(value, expression, compiler.connection) for value in converted]
        columns[place] = list(map(dict(zip(stored, converted, strict=True)).__getitem__, columns[place]))
    return zip(*columns, strict=True)


def read_instances(queryset: QuerySet[M], *fields: str, **related: Mapping[Any, Model]) -> list[M]:
    """As `only` of these fields of the model's own, or of all, but no signal is sent.

    `related` stands in for `select_related`: for a foreign key, the objects that it may name, by their ids.
    """
    model, database = queryset.model, queryset.db
    wanted = {model._meta.pk, *map(model._meta.get_field, (*fields, *related))}
    names = [field.attname for field in model._meta.concrete_fields if not fields or field in wanted]
    instances = []
    for row in read_values(queryset, *names):
        # As unpickling does.
        instance, state = model.__new__(model), ModelState()
        state.adding, state.db = False, database
        instance.__dict__ = dict(zip(names, row), _state=state)  # noqa: B905
        instances.append(instance)
    for name, objects in related.items():
        key: Any = model._meta.get_field(name)
        for instance in instances:
            if found := objects.get(instance.__dict__[key.attname]):
                key.set_cached_value(instance, found)
    return instances
