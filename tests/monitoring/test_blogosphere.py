import sys

import pytest

from socialminer.corpus.domains import set_query
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.subscriptions import add_feeds, start_monitoring
from tests.fakes.blogosphere import SUBJECT, Blogosphere
from tests.monitoring.steps import collect


@pytest.mark.skipif(sys.platform != "linux", reason="Needs the whole of 127.0.0.0/8.")
def test_a_small_blogosphere_is_collected_once_and_without_its_invalid_results(domain, settings):
    with Blogosphere(7, sites=30, articles=100) as world:
        settings.PRIVATE_HOSTS, settings.SERVICES = ("127.0.0.0/8",), tuple(world.services.split())
        set_query(domain, SUBJECT)
        start_monitoring(domain)
        add_feeds(domain, [world.alert_url])
        collect(domain)
        score = world.score([article.url for article in Selection(domain).articles()])
    assert (score["missed"], score["twice"], score["wrongly kept"]) == ([], 0, [])
