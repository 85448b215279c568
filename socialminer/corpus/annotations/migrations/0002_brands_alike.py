import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0008_readings_and_ratings"),
        ("workbench", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SourceBrand",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="brand",
                        serialize=False,
                        to="corpus.source",
                    ),
                ),
                ("brands", models.JSONField()),
                ("every_row", models.BooleanField(default=False)),
                ("chosen", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="rival",
            name="removed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="savedsearch",
            name="saved_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.CreateModel(
            name="Tone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(max_length=20)),
                ("label", models.CharField(max_length=10)),
                ("origin", models.CharField(max_length=10)),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tones",
                        to="corpus.article",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="tone",
            constraint=models.UniqueConstraint(fields=("article", "brand"), name="one_tone_per_brand"),
        ),
    ]
