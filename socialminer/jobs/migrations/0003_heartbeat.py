from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_user_and_dismissed")]

    operations = [
        migrations.RenameModel("Pulse", "Heartbeat"),
    ]
