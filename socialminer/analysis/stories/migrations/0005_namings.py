from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stories", "0004_note_in_reports")]
    operations = [migrations.AddField("storyrecord", "namings", models.JSONField(default=list))]
