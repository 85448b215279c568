import pytest

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from tests.program import Program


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
