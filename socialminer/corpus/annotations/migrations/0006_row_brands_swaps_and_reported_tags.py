from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workbench", "0005_brand_filters")]

    operations = [
        migrations.CreateModel(
            name="RowBrand",
            fields=[
                (
                    "sighting",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="row_brand",
                        serialize=False,
                        to="corpus.sighting",
                    ),
                ),
                ("source", models.ForeignKey(on_delete=models.CASCADE, related_name="row_brands", to="corpus.source")),
                ("digest", models.BigIntegerField()),
                ("name", models.TextField()),
                ("brand", models.CharField(blank=True, max_length=20)),
            ],
        ),
        migrations.AddField(model_name="queryedit", name="swapped", field=models.BooleanField(default=False)),
        migrations.AddField(model_name="tag", name="reported", field=models.BooleanField(default=False)),
    ]
