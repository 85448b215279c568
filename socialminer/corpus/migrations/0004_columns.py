import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_external_id_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Column",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=20)),
                ("block", models.BigIntegerField()),
                ("low", models.BigIntegerField()),
                ("high", models.BigIntegerField()),
                ("labels", models.TextField(blank=True)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("kind", 0), ("target__isnull", True), ("url__gt", "")),
                fields=["domain", "source", "target_key"],
                name="outside_links",
            ),
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(condition=models.Q(("muted", True)), fields=["domain"], name="muted_stories"),
        ),
        migrations.AddField(
            model_name="column",
            name="domain",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.domain"
            ),
        ),
        migrations.AddConstraint(
            model_name="column",
            constraint=models.UniqueConstraint(fields=("domain", "name", "block"), name="one_column_per_block"),
        ),
    ]
