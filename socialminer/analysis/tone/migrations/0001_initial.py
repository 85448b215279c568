import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Ledger",
            fields=[
                (
                    "domain",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="opinion",
                        serialize=False,
                        to="corpus.domain",
                    ),
                ),
                ("requests", models.PositiveIntegerField(default=0)),
                ("lessons", models.PositiveIntegerField(default=0)),
                ("rated_revision", models.BigIntegerField(default=-1)),
                ("rated_brands", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateField(null=True)),
                ("model", models.TextField(blank=True)),
                ("languages", models.TextField(default="en")),
                ("applied", models.BooleanField(default=False)),
                ("lessons", models.IntegerField(default=-1)),
                ("learned_from", models.PositiveIntegerField(default=0)),
                ("features_version", models.PositiveSmallIntegerField(default=0)),
                ("words", models.JSONField(default=list)),
                ("weights", models.JSONField(null=True)),
                ("held_out", models.JSONField(default=dict)),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raters", to="corpus.domain"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Judgement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(max_length=20)),
                ("label", models.CharField(blank=True, max_length=10)),
                ("sampled", models.BooleanField(default=False)),
                ("judged_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgements",
                        to="corpus.article",
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="judgements", to="corpus.domain"
                    ),
                ),
                (
                    "judged_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("article", "brand"), name="one_judgement_per_brand")],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(max_length=20)),
                ("label", models.CharField(max_length=10)),
                ("sureness", models.FloatField()),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="corpus.article",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("article", "brand"), name="one_rating_per_brand")],
            },
        ),
    ]
