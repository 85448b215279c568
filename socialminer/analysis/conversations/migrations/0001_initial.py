import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100, unique=True)),
                ("version", models.CharField(max_length=200)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("community_name", models.TextField(blank=True)),
                ("messages", models.PositiveIntegerField()),
                ("left_out", models.PositiveIntegerField()),
                ("grain", models.CharField(max_length=5)),
                ("caveat", models.TextField(blank=True)),
                ("bridges", models.JSONField()),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="corpus.domain",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("handle", models.CharField(max_length=20)),
                ("name", models.TextField()),
                ("rank", models.PositiveIntegerField()),
                ("score", models.FloatField()),
                ("messages", models.PositiveIntegerField()),
                ("posts", models.PositiveIntegerField()),
                ("replies", models.PositiveIntegerField()),
                ("replies_received", models.PositiveIntegerField()),
                ("citations_received", models.PositiveIntegerField()),
                ("responders", models.PositiveIntegerField()),
                ("engagement", models.FloatField()),
                ("on_theme", models.PositiveIntegerField()),
                ("hub", models.FloatField()),
                ("authority", models.FloatField()),
                ("divergence", models.FloatField(null=True)),
                ("community", models.PositiveSmallIntegerField(null=True)),
                ("themes", models.JSONField()),
                ("partners", models.JSONField()),
                ("best", models.JSONField()),
                ("written", models.JSONField()),
                ("received", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="people",
                        to="conversations.study",
                    ),
                ),
            ],
            options={
                "ordering": ["rank"],
            },
        ),
        migrations.CreateModel(
            name="Community",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.TextField()),
                ("terms", models.JSONField()),
                ("members", models.JSONField()),
                ("people", models.PositiveIntegerField()),
                ("messages", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("anchor", models.BigIntegerField()),
                ("threads", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="communities",
                        to="conversations.study",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Theme",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("tensor", models.CharField(max_length=7)),
                ("name", models.TextField()),
                ("weight", models.FloatField()),
                ("voices", models.FloatField()),
                ("terms", models.JSONField()),
                ("authors", models.JSONField()),
                ("recipients", models.JSONField()),
                ("days", models.JSONField()),
                ("size", models.PositiveIntegerField()),
                ("messages", models.JSONField()),
                ("threads", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="themes", to="conversations.study"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(fields=["domain", "made_at"], name="study_by_age"),
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.UniqueConstraint(fields=("study", "handle"), name="one_person_per_handle"),
        ),
    ]
