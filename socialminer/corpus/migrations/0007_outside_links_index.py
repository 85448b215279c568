from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0006_sparse_indexes"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="link",
            name="outside_links",
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("kind", 0), models.Q(("target__isnull", False), _negated=True)),
                fields=["domain", "source", "target_key", "kind", "target"],
                name="outside_links",
            ),
        ),
    ]
