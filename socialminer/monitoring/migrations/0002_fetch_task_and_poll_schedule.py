from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("monitoring", "0001_initial")]

    operations = [
        migrations.RenameModel("Schedule", "PollSchedule"),
        migrations.AlterField(
            "pollschedule",
            "domain",
            models.OneToOneField(
                "corpus.domain", models.CASCADE, primary_key=True, related_name="poll_schedule", serialize=False
            ),
        ),
        migrations.RenameModel("Errand", "FetchTask"),
        migrations.AlterField(
            "fetchtask",
            "source",
            models.ForeignKey("corpus.source", models.CASCADE, related_name="fetch_tasks", db_index=False),
        ),
        migrations.RenameIndex("fetchtask", old_name="errand_by_due", new_name="fetch_task_by_due"),
        migrations.RenameIndex("fetchtask", old_name="errand_by_age", new_name="fetch_task_by_age"),
        migrations.RemoveConstraint("fetchtask", "one_errand_per_key"),
        migrations.AddConstraint(
            "fetchtask", models.UniqueConstraint(fields=["source", "kind", "key"], name="one_fetch_task_per_key")
        ),
    ]
