from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0001_initial")]

    operations = [
        migrations.AddField(
            "delivery",
            "state",
            models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("sending", "Sending"),
                    ("sent", "Sent"),
                    ("unconfirmed", "Unconfirmed"),
                    ("stopped", "Stopped"),
                ],
                default="waiting",
                max_length=12,
            ),
        ),
        migrations.AddField("delivery", "target_name", models.CharField(blank=True, max_length=60)),
        migrations.AlterField(
            "delivery",
            "target",
            models.ForeignKey("alerts.target", models.SET_NULL, null=True, related_name="deliveries"),
        ),
        migrations.AddField(
            "dispatch",
            "domain",
            models.ForeignKey("corpus.domain", models.CASCADE, null=True, related_name="dispatches"),
        ),
        migrations.AddField("dispatch", "title", models.TextField(blank=True)),
        migrations.AlterField(
            "dispatch",
            "report",
            models.ForeignKey("reports.frozenreport", models.SET_NULL, null=True, related_name="dispatches"),
        ),
        migrations.AlterField(
            "dispatch",
            "routine",
            models.ForeignKey("alerts.routine", models.SET_NULL, null=True, related_name="dispatches"),
        ),
        migrations.AddField(
            "routine", "targets", models.ManyToManyField("alerts.target", blank=True, related_name="routines")
        ),
        migrations.AlterField(
            "routine",
            "layout",
            models.ForeignKey("reports.layout", models.RESTRICT, blank=True, null=True, related_name="routines"),
        ),
    ]
