import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Collector",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="collector",
                        serialize=False,
                        to="corpus.source",
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("address", models.TextField(blank=True)),
                ("address_key", models.CharField(blank=True, max_length=64)),
                ("host", models.TextField(blank=True)),
                ("channel", models.CharField(blank=True, max_length=20)),
                ("is_alert", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="HostTurn",
            fields=[
                ("host", models.TextField(primary_key=True, serialize=False)),
                ("free_at", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "domain",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="schedule",
                        serialize=False,
                        to="corpus.domain",
                    ),
                ),
                (
                    "minutes",
                    models.PositiveIntegerField(
                        choices=[
                            (15, "Every 15 minutes"),
                            (60, "Every hour"),
                            (360, "Every 6 hours"),
                            (1440, "Once a day"),
                        ],
                        default=60,
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("queries", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(blank=True, max_length=20)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("failed", "began to fail"),
                            ("recovered", "recovered"),
                            ("capped", "had more results than it gives out"),
                            ("off", "was switched off"),
                            ("on", "was switched on"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Poll",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(blank=True, max_length=20)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("status", models.CharField(blank=True, max_length=20)),
                ("message", models.TextField(blank=True)),
                ("found", models.PositiveIntegerField(default=0)),
                (
                    "batch",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="poll", to="corpus.batch"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="polls", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Credential",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("service", models.CharField(max_length=30)),
                ("site", models.TextField(blank=True)),
                ("settings", models.JSONField(default=dict)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="credentials",
                        to="accounts.team",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("team", "service", "site"), name="one_credential_per_site")
                ],
            },
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("check", "Check"),
                            ("read", "Read"),
                            ("link", "Link"),
                            ("thread", "Thread"),
                            ("blogroll", "Blogroll"),
                        ],
                        max_length=10,
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("host", models.TextField()),
                ("details", models.JSONField(default=dict)),
                ("dated", models.DateTimeField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("verdict", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.batch"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="errands",
                        to="corpus.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="errand_by_due"
                    ),
                    models.Index(fields=["source", "kind", "created_at"], name="errand_by_age"),
                ],
                "constraints": [models.UniqueConstraint(fields=("source", "kind", "key"), name="one_errand_per_key")],
            },
        ),
        migrations.CreateModel(
            name="Track",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("brand", models.CharField(blank=True, max_length=20)),
                ("query", models.TextField(blank=True)),
                ("asked", models.TextField(blank=True)),
                ("horizon", models.PositiveSmallIntegerField(default=0)),
                ("position", models.JSONField(default=dict)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("status", models.CharField(blank=True, max_length=20)),
                ("message", models.TextField(blank=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("succeeded_at", models.DateTimeField(null=True)),
                ("newest_at", models.DateTimeField(null=True)),
                ("found", models.PositiveIntegerField(default=0)),
                ("covered", models.JSONField(default=list)),
                ("capped", models.JSONField(default=list)),
                (
                    "collector",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tracks",
                        to="monitoring.collector",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("collector", "brand"), name="one_track_per_brand")],
            },
        ),
    ]
