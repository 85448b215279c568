"""The own brand's labels were on the articles, and the rivals' in a table of their own."""

from django.db import migrations

_JUDGED = "EXISTS (SELECT 1 FROM opinion_judgement j WHERE j.article_id = {} AND j.brand = {})"
_OWN = f"""
    INSERT INTO workbench_tone (article_id, brand, label, origin)
    SELECT a.id, 'own', a.sentiment, CASE
        WHEN {_JUDGED.format("a.id", "'own'")} THEN 'analyst' WHEN a.vendor_sentiment <> '' THEN 'vendor' ELSE 'rater'
    END
    FROM corpus_article a WHERE a.sentiment <> ''
"""
_RIVALS = f"""
    INSERT INTO workbench_tone (article_id, brand, label, origin)
    SELECT s.article_id, CAST(s.rival_id AS TEXT), s.sentiment, CASE
        WHEN {_JUDGED.format("s.article_id", "CAST(s.rival_id AS TEXT)")} THEN 'analyst' ELSE 'rater'
    END
    FROM workbench_rivalsentiment s WHERE s.sentiment <> ''
"""


class Migration(migrations.Migration):
    dependencies = [("workbench", "0002_brands_alike"), ("opinion", "0001_initial")]

    operations = [migrations.RunSQL([_OWN, _RIVALS])]
