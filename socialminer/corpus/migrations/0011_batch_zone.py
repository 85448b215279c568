from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0010_remove_article_sentiment")]
    operations = [migrations.AddField("batch", "zone", models.CharField(default="UTC", max_length=64))]
