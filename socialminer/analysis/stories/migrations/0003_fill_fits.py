from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max, Min

from socialminer.analysis.stories.fits import store_fits


def fill(apps: Apps, _: object) -> None:
    runs = apps.get_model("analysis", "Run").objects.filter(profile__active=True)
    for domain_id, first, last in runs.values_list("profile__domain").annotate(Min("start"), Max("end")):
        store_fits(domain_id, first, last)


class Migration(migrations.Migration):
    dependencies = [("stories", "0002_excused_revision"), ("corpus", "0005_fill_columns")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
