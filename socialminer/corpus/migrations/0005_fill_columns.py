from django.apps.registry import Apps
from django.db import migrations

from socialminer.corpus import columns


def fill(apps: Apps, _: object) -> None:
    for domain_id in apps.get_model("corpus", "Domain")._base_manager.values_list("pk", flat=True):
        columns.rebuild(domain_id)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_columns")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
