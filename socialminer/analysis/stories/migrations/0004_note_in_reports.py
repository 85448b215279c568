from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stories", "0003_fill_fits")]
    operations = [migrations.AddField("daynote", "in_reports", models.BooleanField(default=False))]
