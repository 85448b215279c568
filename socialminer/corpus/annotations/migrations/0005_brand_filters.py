from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workbench", "0004_delete_rival_sentiment")]

    operations = [
        migrations.CreateModel(
            name="BrandFilter",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="brand_filter",
                        serialize=False,
                        to="corpus.source",
                    ),
                ),
                ("asked", models.BooleanField()),
            ],
        ),
    ]
