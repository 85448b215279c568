"""Each domain's newest rater now rates all months, and only the articles about each brand, so all is rated again."""

from typing import Any

from django.db import migrations
from django.db.models import F, Max


def keep_newest(apps: Any, _: Any) -> None:
    raters = apps.get_model("opinion", "Rater").objects
    raters.exclude(pk__in=raters.values("domain").annotate(newest=Max("pk")).values("newest")).delete()
    raters.update(applied=False)
    apps.get_model("opinion", "Ledger").objects.update(requests=F("requests") + 1)


class Migration(migrations.Migration):
    dependencies = [("opinion", "0001_initial")]

    operations = [migrations.RunPython(keep_newest)]
