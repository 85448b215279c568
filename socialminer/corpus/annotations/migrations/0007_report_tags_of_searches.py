from typing import Any

from django.db import migrations


def report_tags_of_searches(apps: Any, schema_editor: Any) -> None:
    apps.get_model("workbench", "Tag").objects.filter(search__isnull=False).update(reported=True)


class Migration(migrations.Migration):
    dependencies = [("workbench", "0006_row_brands_swaps_and_reported_tags")]

    operations = [migrations.RunPython(report_tags_of_searches, migrations.RunPython.noop)]
