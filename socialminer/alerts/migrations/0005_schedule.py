from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0004_dispatch_domain")]

    operations = [
        migrations.RenameModel("Routine", "Schedule"),
        migrations.RenameField("dispatch", "routine", "schedule"),
        migrations.AlterField(
            "schedule",
            "layout",
            models.ForeignKey("reports.layout", models.RESTRICT, null=True, blank=True, related_name="schedules"),
        ),
        migrations.AlterField(
            "schedule", "targets", models.ManyToManyField("alerts.target", blank=True, related_name="schedules")
        ),
        # The indexes that Django names after the table get their new names by being made again.
        migrations.AlterField(
            "schedule",
            "domain",
            models.ForeignKey("corpus.domain", models.CASCADE, related_name="schedules", db_index=False),
        ),
        migrations.AlterField(
            "schedule", "domain", models.ForeignKey("corpus.domain", models.CASCADE, related_name="schedules")
        ),
    ]
