from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("opinion", "0003_one_rater")]

    operations = [
        migrations.RemoveField(model_name="ledger", name="lessons"),
        migrations.AlterField(model_name="rater", name="lessons", field=models.BigIntegerField(default=-1)),
    ]
