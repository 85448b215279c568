import pytest

from tests.factories import add, analyse
from tests.story_examples import about, chatter


@pytest.fixture
def kettles(domain):
    """A recall on days 2 and 3, a strike that runs on, and some chatter."""
    add(domain, [*about("recall", [2] * 10 + [3] * 6), *about("strike", [*range(10)] * 2), *chatter(range(10), 2)])
    analyse(domain)
    return domain
