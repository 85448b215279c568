from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max, Min

from socialminer.analysis.stories.fits import store_fits
from socialminer.corpus import columns


def fill(apps: Apps, _: object) -> None:
    stored = apps.get_model("corpus", "Column").objects.values_list("domain", flat=True).distinct()
    for domain_id in set(stored.filter(name="id")) - set(stored.filter(name="fit")):
        columns.rebuild(domain_id)  # Its blocks were packed before they had a place for fits.
    runs = apps.get_model("analysis", "Run").objects.filter(profile__active=True)
    for domain_id, first, last in runs.values_list("profile__domain").annotate(Min("start"), Max("end")):
        store_fits(domain_id, first, last)


class Migration(migrations.Migration):
    dependencies = [("stories", "0002_excused_revision"), ("corpus", "0005_fill_columns")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
