import pytest

from socialminer.corpus.selection import Selection
from tests.reports.examples import FEBRUARY, fill


@pytest.fixture
def february(domain):
    """The selection of a month with a peak, stories, replies, links, a rival, a tag and a star."""
    fill(domain)
    return Selection(domain, FEBRUARY.start, FEBRUARY.end)
