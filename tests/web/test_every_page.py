"""Follows the links from a domain's overview, to one page of each kind, on ordinary and on awkward domains."""

from collections import Counter
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import lxml.html
import pytest
from django.urls import resolve, reverse

from socialminer.corpus.db import refresh_statistics
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import COMPUTE, all_kinds
from tests.factories import add, analyse, record

MARKUP = "<x-evil onclick='1'>\"&"
_UNLABELLED = (
    "//*[self::input[@type!='hidden' or not(@type)] or self::select or self::textarea]"
    "[not(@aria-label or @aria-labelledby or ancestor::label or @id=//label/@for)]"
    " | //*[self::button or self::a][not(normalize-space() or @aria-label or @title or @aria-hidden)]"
)


def crawl(client, domain):
    """By address, every page reached. One for each route and leading parameter is enough."""
    analyse(domain, [kind for kind in all_kinds().values() if kind.queue == COMPUTE])
    refresh_statistics()  # PostgreSQL does that by itself, but only for what is committed.
    waiting, seen, pages = [(reverse("overview", args=[domain.slug]), "")], set(), {}
    for address, origin in waiting:
        parts = urlsplit(address)
        kind = (resolve(parts.path).url_name, *sorted(parse_qs(parts.query).keys() - {"from", "to"})[:1])
        if kind in seen:
            continue
        seen.add(kind)
        response = client.get(address, follow=True)
        assert response.status_code == 200, f"{address}, linked from {origin}"
        if response["Content-Type"].startswith("text/html") and "Content-Disposition" not in response:
            page = pages[address] = lxml.html.fromstring(response.getvalue().decode().strip() or "<p>")
            here = response.request["PATH_INFO"]
            links = (
                urldefrag(urljoin(here, href)).url
                for href in page.xpath("//a[not(@download or @rel='nofollow')]/@href|//@hx-get")
            )
            waiting += [(link, address) for link in links if link.startswith("/")]
    return pages


def test_the_example_fills_every_page(web):
    web.post(reverse("example"))
    web.post(reverse("example"))
    pages = crawl(web, Domain.objects.get())
    reached = {resolve(urlsplit(address).path).url_name for address in pages}
    assert reached >= {"topic", "article", "outlet", "story", "peak", "report-preview"}
    for address, page in pages.items():
        assert not page.xpath("//script[not(@src or @type='application/json')]"), address
        assert not [lxml.html.tostring(control) for control in page.xpath(_UNLABELLED)], address
        assert not [name for name, count in Counter(page.xpath("//@id")).items() if count > 1], address


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([], id="no articles"),
        pytest.param([record("Kettles boil over")], id="one article"),
        pytest.param([record(f"Kettle {n}", published=None) for n in range(3)], id="no dates"),
        pytest.param([record("Kettles boil over", url=f"https://s{n}.example/a") for n in range(9)], id="one title"),
    ],
)
def test_every_page_copes(web, domain, rows):
    add(domain, rows)
    assert len(crawl(web, domain)) > 8


def test_outside_text_stays_text(web, domain):
    update_domain(domain, name=MARKUP)
    fields = {"text": MARKUP, "author": MARKUP, "site": MARKUP, "channel": MARKUP, "links": ("javascript:alert(1)",)}
    posts = [record(f"Kettle lid recall {MARKUP} {n}", local_id=str(n), **fields) for n in range(4)]
    add(domain, [*posts, record(thread="0", url="javascript:alert(1)", **fields)], source=MARKUP)
    pages = crawl(web, domain)
    assert any(MARKUP in title for page in pages.values() for title in page.xpath("//a[@class='item-title']/text()"))
    for address, page in pages.items():
        assert not page.xpath("//x-evil | //@onclick | //a[starts-with(@href, 'javascript:')]"), address
