from functools import partial
from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace


def rename(old: str, new: str, apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for job in apps.get_model("jobs", "Job").objects.using(database).filter(kind="alerts.prepare"):
        job.arguments = {name.replace(old, new): value for name, value in job.arguments.items()}
        job.save(update_fields=["arguments"])
    reports = apps.get_model("reports", "FrozenReport").objects.using(database)
    reports.filter(key__startswith=f"{old}:").update(key=Replace("key", Value(old), Value(new)))


class Migration(migrations.Migration):
    dependencies = [("alerts", "0005_schedule"), ("jobs", "0003_heartbeat"), ("reports", "0002_findings_written_by")]

    operations = [
        migrations.RunPython(partial(rename, "routine", "schedule"), partial(rename, "schedule", "routine")),
    ]
