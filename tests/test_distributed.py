import re
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.analysis.test_runs import SUBJECTS, TAILS
from tests.fakes.blogs import Blog
from tests.installation import distributed
from tests.servers import wait_for

pytestmark = pytest.mark.processes

SUBSCRIBE = """
from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from socialminer.monitoring.subscriptions import add_feeds

add_feeds(create_domain(first_team(), "Kettles", query="kettle OR tea"), [{feed!r}])
"""


def is_healthy(address):
    try:
        with urlopen(f"{address}/health/"):
            return True
    except HTTPError:
        return False


def test_two_workers_take_a_feed_from_collection_to_report(tmp_path):
    with Blog(window=50) as blog, distributed(tmp_path, SOCIALMINER_LOG_LEVEL="info") as site:
        for number, title in enumerate(f"{subject} {tail}" for subject in SUBJECTS for tail in TAILS):
            blog.publish(f"post-{number}", title)
        wait_for(lambda: is_healthy(site.address), "every part to come up")
        site.program.run("shell", "--no-imports", "-c", SUBSCRIBE.format(feed=blog.feed_url))

        def done_by(worker):
            return set(re.findall(r"kind=(\S+) .*outcome=done", site.processes[worker].log.read_text()))

        wait_for(lambda: {"analysis.fit", "analysis.publish"} <= done_by("compute"), "the analysis")
        assert "monitoring.feeds" in done_by("fetch")
        assert not done_by("web") and not done_by("beat")
        report = site.program.json("report", "--domain", "Kettles", "--format", "json")

    assert len(report["articles"]) == 12
    assert [len(topic["articles"]) for topic in report["runs"][-1]["topics"]] == [6, 6]
    assert [process.returncode for process in site.processes.values()] == [0] * 4
    assert "level=ERROR" not in site.logs()
