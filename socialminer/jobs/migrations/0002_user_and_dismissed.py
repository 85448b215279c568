from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [
        migrations.AddField("job", "user_id", models.BigIntegerField(null=True)),
        migrations.AddField("job", "dismissed", models.BooleanField(default=False)),
    ]
