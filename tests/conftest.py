import pytest

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain


@pytest.fixture
def domain(db):
    return create_domain(first_team(), "Kettles")
