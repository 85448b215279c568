import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "standing",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Mention"), (1, "Context"), (2, "Rejected"), (3, "Hidden"), (4, "Merged")],
                        default=0,
                    ),
                ),
                ("external_id", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("lead", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("address", models.BigIntegerField(null=True)),
                ("published", models.DateTimeField(null=True)),
                ("day", models.DateField(null=True)),
                ("day_only", models.BooleanField(default=False)),
                ("date_origin", models.CharField(blank=True, max_length=10)),
                ("channel", models.TextField(blank=True)),
                ("language", models.TextField(blank=True)),
                ("country", models.TextField(blank=True)),
                ("engagement", models.BigIntegerField(null=True)),
                ("copy_key", models.BigIntegerField(null=True)),
                ("headline_only", models.BooleanField(default=False)),
                ("vendor_sentiment", models.TextField(blank=True)),
                ("is_reply", models.BooleanField(default=False)),
                ("imported", models.BooleanField(default=False)),
                ("matched_by_source", models.BooleanField(default=False)),
                ("mention", models.BooleanField(default=True)),
                ("rejected", models.TextField(blank=True)),
                ("overruled", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                ("sentiment", models.CharField(blank=True, max_length=10)),
                ("link_authority", models.FloatField(default=0)),
                ("cited_by", models.PositiveIntegerField(default=0)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="corpus.article",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replies",
                        to="corpus.article",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="thread_replies",
                        to="corpus.article",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("name", models.TextField()),
                ("own", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("holds", models.CharField(default="articles", max_length=10)),
                ("added", models.PositiveIntegerField(default=0)),
                ("duplicates", models.PositiveIntegerField(default=0)),
                ("skipped", models.PositiveIntegerField(default=0)),
                ("undated", models.PositiveIntegerField(default=0)),
                ("first_day", models.DateField(null=True)),
                ("last_day", models.DateField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Body",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="body",
                        serialize=False,
                        to="corpus.article",
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="author",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="articles", to="corpus.author"
            ),
        ),
        migrations.CreateModel(
            name="Domain",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, max_length=120, unique=True)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("is_example", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("window_days", models.PositiveSmallIntegerField(default=4)),
                ("step_days", models.PositiveSmallIntegerField(default=2)),
                ("topic_settings", models.JSONField(default=dict)),
                (
                    "authority_method",
                    models.CharField(
                        choices=[("pagerank", "PageRank"), ("hits", "HITS")], default="pagerank", max_length=10
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("retention_days", models.PositiveIntegerField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="domains", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="author",
            name="domain",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="authors", to="corpus.domain"
            ),
        ),
        migrations.CreateModel(
            name="ArticleKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="corpus.article"
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.domain",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="domain",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="articles", to="corpus.domain"
            ),
        ),
        migrations.CreateModel(
            name="Outlet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("name", models.TextField()),
                ("host", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("hidden", models.BooleanField(default=False)),
                ("own", models.BooleanField(default=False)),
                ("authority", models.FloatField(default=0)),
                ("listed_by", models.PositiveIntegerField(default=0)),
                ("cited_by", models.PositiveIntegerField(default=0)),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outlets",
                        to="corpus.domain",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="outlet",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="articles", to="corpus.outlet"
            ),
        ),
        migrations.CreateModel(
            name="QueryVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="query_versions", to="corpus.domain"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="domain",
            name="query",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="corpus.queryversion"
            ),
        ),
        migrations.CreateModel(
            name="SkippedRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row", models.PositiveIntegerField()),
                ("reason", models.TextField()),
                ("content", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="skipped_rows", to="corpus.batch"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("key", models.CharField(max_length=200)),
                ("name", models.TextField()),
                ("filtered", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="corpus.domain",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.BigIntegerField()),
                ("engagement", models.BigIntegerField(null=True)),
                ("record", models.TextField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="corpus.article"
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="corpus.batch"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutletAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.TextField(blank=True)),
                (
                    "outlet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="corpus.outlet"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.PositiveSmallIntegerField(choices=[(0, "Cites"), (1, "Parent"), (2, "Thread")], default=0),
                ),
                ("target_key", models.BigIntegerField()),
                ("url", models.TextField(blank=True)),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="corpus.domain",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links_out", to="corpus.article"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="links_in",
                        to="corpus.article",
                    ),
                ),
                (
                    "listed_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BlogrollLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("target_key", models.TextField()),
                ("signal", models.CharField(max_length=30)),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blogroll_links",
                        to="corpus.domain",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blogroll",
                        to="corpus.outlet",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="listings",
                        to="corpus.outlet",
                    ),
                ),
                (
                    "listed_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.source"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="corpus.source"
            ),
        ),
        migrations.CreateModel(
            name="Story",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("event", "Event"), ("entity", "Entity")], default="event", max_length=10
                    ),
                ),
                ("muted", models.BooleanField(default=False)),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stories", to="corpus.domain"
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="corpus.story"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="story",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="articles", to="corpus.story"
            ),
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tombstones",
                        to="corpus.domain",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("mentions", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="corpus.domain",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("domain", "date"), name="one_row_per_day")],
            },
        ),
        migrations.AddConstraint(
            model_name="author",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_author_per_key"),
        ),
        migrations.AddConstraint(
            model_name="articlekey",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_article_per_key"),
        ),
        migrations.AddConstraint(
            model_name="outlet",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_outlet_per_key"),
        ),
        migrations.AddConstraint(
            model_name="queryversion",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_query_per_number"),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("domain", "kind", "key"), name="one_source_per_key"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["domain", "target_key"], name="link_by_target_key"),
        ),
        migrations.AddIndex(
            model_name="blogrolllink",
            index=models.Index(fields=["domain", "target_key"], name="blogroll_by_target_key"),
        ),
        migrations.AddConstraint(
            model_name="blogrolllink",
            constraint=models.UniqueConstraint(fields=("source", "target_key"), name="one_listing_per_pair"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["domain", "standing", "day", "published", "story"], name="article_by_day"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["domain", "revision"], name="article_by_revision"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["copy_key"], name="article_by_copy"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["domain", "cited_by"], name="article_by_citations"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_tombstone_per_key"),
        ),
    ]
