from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpus", "0009_authors_by_outlet"), ("workbench", "0003_fill_tones")]
    operations = [migrations.RemoveField(model_name="article", name="sentiment")]
