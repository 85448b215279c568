from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("workbench", "0003_fill_tones")]

    operations = [migrations.DeleteModel(name="RivalSentiment")]
