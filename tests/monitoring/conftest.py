from contextlib import ExitStack

import pytest

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from tests.fakes.blogs import Blog


@pytest.fixture
def domain(transactional_db, settings):
    """Polls use threads, which see only what is committed."""
    settings.PRIVATE_HOSTS = ("127.0.0.1",)
    return create_domain(first_team(), "Voltra", query="voltra NOT jobs")


@pytest.fixture
def serve(settings):
    """Keeps a server running for the test. A fake service is allowed, in place of the real one."""
    with ExitStack() as servers:

        def start(server):
            if key := getattr(server, "key", ""):
                settings.SERVICES = (*settings.SERVICES, f"{key}={server.url}")
            return servers.enter_context(server)

        yield start


@pytest.fixture
def blog(serve):
    return serve(Blog())
