"""Another team's domain with one row in every table, so that a new model is covered without a line here."""

from datetime import UTC, date, datetime

from django.apps import apps
from django.db import models

PLANTED = 7777  # The id of each of those rows.
SECRET = "hushhush"  # In each of their texts.

_VALUES = [
    (models.DateTimeField, datetime(2024, 1, 2, 9, tzinfo=UTC)),
    (models.DateField, date(2024, 1, 2)),
    (models.BooleanField, False),
    (models.IntegerField | models.FloatField, 1),
    (models.JSONField, []),
    (models.BinaryField, SECRET.encode()),
]


def _models():
    ours = (model for model in apps.get_models() if model.__module__.startswith("socialminer."))
    return [model for model in ours if not isinstance(model._meta.pk, models.CharField)]


def _value(field):
    if field.primary_key or (field.is_relation and field.related_model is not field.model):
        return PLANTED
    if field.choices:
        return field.get_default() if field.has_default() else field.choices[0][0]
    if field.has_default() or field.null:
        return field.get_default()
    return next((value for kind, value in _VALUES if isinstance(field, kind)), SECRET[: field.max_length])


def plant_one_of_everything():
    """Foreign keys are checked when the transaction ends, so the order of the tables does not matter."""
    for model in _models():
        model._base_manager.bulk_create([model(**{one.attname: _value(one) for one in model._meta.concrete_fields})])


def planted_rows():
    """Those rows, and every row that refers to one."""
    rows = {}
    for model in _models():
        keys = [field.attname for field in model._meta.concrete_fields if field.primary_key or field.is_relation]
        tied = models.Q(*((key, PLANTED) for key in keys), _connector=models.Q.OR)
        rows[model.__name__] = list(model._base_manager.filter(tied).order_by("pk").values())
    return rows
