from django.db import migrations

from socialminer.corpus import index


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunPython(lambda _, editor: index.create(editor), lambda _, editor: index.drop(editor))]
