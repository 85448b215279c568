from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0003_fill_records")]

    operations = [
        migrations.AlterField(
            "dispatch", "domain", models.ForeignKey("corpus.domain", models.CASCADE, related_name="dispatches")
        ),
    ]
