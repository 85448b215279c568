from django.db import migrations


class Migration(migrations.Migration):
    """The fits are filled in after the last migration, by `operations.schema.migrate`."""

    dependencies = [("stories", "0002_excused_revision"), ("corpus", "0005_fill_columns")]
