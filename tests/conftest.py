import pytest
from django.apps import apps
from django.db import connection
from django.db.models.signals import post_migrate

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from socialminer.corpus.select import index
from tests.program import Program


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Tables are made from the models, as in a new store. The backup tests run the migrations."""
    with django_db_blocker.unblock(), connection.schema_editor() as editor:
        index.create(editor)
    post_migrate.connect(_empty_index, apps.get_app_config("corpus"))


def _empty_index(**_):
    """Django empties the tables after a test that commits, but knows only those of models."""
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM corpus_index")


@pytest.fixture
def domain(db):
    return create_domain(first_team(), "Kettles")


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that are worth running again on the other database."""
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
            item.add_marker("database")
