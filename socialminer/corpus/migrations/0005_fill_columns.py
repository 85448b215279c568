from django.db import migrations


class Migration(migrations.Migration):
    """The columns are filled after the last migration, by `operations.schema.migrate`."""

    dependencies = [("corpus", "0004_columns")]
