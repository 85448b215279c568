from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

SCHEMA = {
    "sqlite": [
        "CREATE VIRTUAL TABLE corpus_index USING fts5(title, text, domain, columnsize=0, "
        "tokenize=\"ascii tokenchars '+#@$&_'\")"
    ],
    "postgresql": [
        "CREATE TABLE corpus_index (article_id bigint PRIMARY KEY, domain_id bigint NOT NULL, "
        "title text NOT NULL, text text NOT NULL, words tsvector NOT NULL)",
        "CREATE INDEX corpus_index_words ON corpus_index USING gin (words)",
    ],
}


def create(_: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in SCHEMA[editor.connection.vendor]:
        editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunPython(create, lambda _, editor: editor.execute("DROP TABLE corpus_index"))]
