from django.db import migrations, models


class Migration(migrations.Migration):
    """The fits are filled in after the last migration, by `operations.schema.migrate`."""

    dependencies = [("corpus", "0011_batch_zone")]
    operations = [migrations.AddField(model_name="article", name="fit", field=models.BigIntegerField(null=True))]
