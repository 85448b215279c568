import re

import pytest

from tests.fakes.blogs import Blog, ago
from tests.fakes.server import Reply
from tests.fakes.services import FakeGdelt, FakeHackerNews, Post

pytestmark = pytest.mark.processes


def test_collect_creates_a_domain_and_later_brings_it_up_to_date(program):
    assert "no source to collect from" in program.refusal("collect", "--domain", "Cars", "--query", "voltra")
    with Blog() as blog, FakeHackerNews([Post(1, ago(days=30), title="Voltra ships")]) as news:
        program.environment |= {
            "SOCIALMINER_PRIVATE_HOSTS": "127.0.0.1",
            "SOCIALMINER_SERVICES": f"hacker-news={news.url}",
        }
        blog.publish("a", "Voltra tested")
        first = program.run("collect", "--domain", "Bikes", "--query", "voltra", "--feed", blog.url)
        assert first.stdout.startswith("Bikes: 2 articles (2 new)")
        assert "A blog: fine." in first.stderr

        blog.publish("b", "Voltra again")
        assert re.fullmatch(r"Bikes: 3 articles \(1 new\) in \d+ runs.\n", program.run("collect").stdout)

        for server in (blog, news):
            server.script(Reply(status=500))
        failed = program.run("collect", "--domain", "bikes", check=False)
        assert (failed.returncode, failed.stderr.splitlines()[-1]) == (1, "No source of “Bikes” could be read.")


def test_sources_check_tries_each_allowed_service_once_and_names_the_one_that_drifted(program):
    with FakeHackerNews() as news, FakeGdelt() as gdelt:
        gdelt.script(Reply('{"articles": 7}'))
        allowed = f"hacker-news={news.url} gdelt={gdelt.url} bluesky={news.url}"
        program.environment |= {"SOCIALMINER_PRIVATE_HOSTS": "127.0.0.1", "SOCIALMINER_SERVICES": allowed}
        done = program.run("sources", "check", check=False)
    states = {line[:14].strip(): line[16:33].strip() for line in done.stdout.splitlines()}
    assert {name: state for name, state in states.items() if state != "not tried"} == {
        "Hacker News": "fine",
        "GDELT": "failed",
    }
    assert (done.returncode, len(states), len(news.requests), len(gdelt.requests)) == (1, 7, 1, 1)
