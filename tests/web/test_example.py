from datetime import date
from urllib.parse import urlsplit

from socialminer.web.example.install import invent_articles, invent_blogroll

LAST_DAY = date(2024, 5, 31)


def test_the_same_day_gives_the_same_example():
    assert invent_articles(LAST_DAY) == invent_articles(LAST_DAY)


def test_the_example_names_no_real_host_and_holds_together():
    articles = invent_articles(LAST_DAY)
    published = {article.url: article.published for article in articles}
    addresses = [*published, *(url for link in invent_blogroll() for url in (link.source, link.target))]
    assert all(urlsplit(url).hostname.endswith(".example") for url in addresses)
    assert len(published) == len(articles)
    assert max(published.values()).date() == LAST_DAY
    for article in articles:
        assert not set("{|}") & set(article.title + article.text)
        assert all(published[url] <= article.published for url in (*article.links, article.parent) if url)
