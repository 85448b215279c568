from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("opinion", "0004_lessons_as_hash")]

    operations = [
        migrations.RenameModel("Ledger", "RatingState"),
        migrations.RenameField("rating", "sureness", "confidence"),
    ]
