from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]

    operations = [
        migrations.RenameModel("Membership", "TopicMembership"),
        # The indexes that Django names after the table get their new names by being made again.
        migrations.AlterField(
            "topicmembership",
            "topic",
            models.ForeignKey("analysis.topic", models.CASCADE, related_name="memberships", db_index=False),
        ),
        migrations.AlterField(
            "topicmembership", "topic", models.ForeignKey("analysis.topic", models.CASCADE, related_name="memberships")
        ),
    ]
