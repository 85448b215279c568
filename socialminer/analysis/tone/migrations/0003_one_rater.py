import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0008_readings_and_ratings"),
        ("opinion", "0002_keep_newest_rater"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="rater",
            name="since",
        ),
        migrations.AddField(
            model_name="ledger",
            name="rated_sources",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="rater",
            name="domain",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="rater", to="corpus.domain"
            ),
        ),
    ]
