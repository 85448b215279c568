import pytest

from socialminer.sources.http.client import Client
from tests.fakes.blogs import Blog


@pytest.fixture
def web():
    return Client(["127.0.0.1"], gap=0)


@pytest.fixture
def blog():
    with Blog() as server:
        yield server
