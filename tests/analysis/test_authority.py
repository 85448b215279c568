import random

import networkx as nx
import pytest

from socialminer.analysis import ranking
from socialminer.analysis.authority import citing, listing
from socialminer.corpus.changes import flag_articles
from socialminer.corpus.domains import update_domain
from socialminer.corpus.ingest.links import set_blogroll
from socialminer.corpus.models import AUTHORITY, Domain
from socialminer.mining.authority import authority
from tests.factories import add, analyse, record


def post(address, *links):
    return record(address, url=f"https://{address}", links=tuple(f"https://{link}" for link in links))


@pytest.mark.parametrize("method", ["pagerank", "hits"])
def test_scores_are_networkxs_scaled_to_one(method):
    graph = nx.gnm_random_graph(60, 300, seed=1, directed=True)
    graph.add_edge(60, 0)
    plain = nx.hits(graph)[1] if method == "hits" else nx.pagerank(graph, tol=1e-12)
    low, high = plain[60], max(plain.values())
    scores = authority(list(graph.edges), method)
    assert {n: scores.get(n, 0) for n in graph} == pytest.approx(
        {n: (plain[n] - low) / (high - low) for n in graph}, abs=1e-5
    )


@pytest.mark.parametrize("method", ["pagerank", "hits"])
def test_equal_parts_of_a_sparse_network_tie(method):
    assert authority([(0, 1), (2, 3), (4, 4)], method) == {1: 1, 3: 1}
    assert authority([(0, 1), (1, 0)], method) == {0: 1, 1: 1}
    assert authority([], method) == {}


def test_an_articles_authority_is_the_mean_of_its_own_and_its_outlets(domain):
    cited = ["a.example/1", "b.example/1"]
    add(domain, [post(cited[0]), post(cited[1]), post("c.example/1", *cited), post("c.example/2", "c.example/1")])
    set_blogroll(domain.outlets.get(key="c.example"), {"https://a.example/": "opml", "https://unseen.example": "opml"})
    analyse(domain)
    expected = {"a.example/1": 1, "b.example/1": 0.5, "c.example/1": 0, "c.example/2": 0}
    assert {article.title: article.authority for article in domain.articles.all()} == expected
    assert dict(domain.articles.annotate(score=AUTHORITY).values_list("title", "score")) == expected
    assert all(article.cited_by == citing(article).count() for article in domain.articles.all())
    assert all(outlet.listed_by == listing(outlet).count() for outlet in domain.outlets.all())


def test_articles_without_an_outlet_can_cite(domain):
    add(domain, [post("a.example/1"), record(text="Read this", links=("https://a.example/1",))])
    analyse(domain)
    assert domain.articles.get(title="a.example/1").cited_by == 1


def test_authority_follows_the_method_and_the_visible_articles(domain):
    add(domain, [post("a.example/1"), post("b.example/1", "a.example/1"), post("c.example/1", "b.example/1")])

    def middle():
        analyse(domain)
        return domain.articles.get(title="b.example/1").link_authority

    assert 0 < middle() < 1
    update_domain(domain, authority_method="hits")
    assert middle() == 1
    flag_articles(domain, domain.articles.filter(title="c.example/1"), hidden=True)
    assert middle() == 0


@pytest.mark.parametrize("seed", range(3))
def test_every_count_of_citations_opens_a_list_of_that_length(domain, seed):
    chance = random.Random(seed)
    addresses = [f"https://{chance.choice('abc')}.example/{n}" for n in range(25)]
    rows = [
        record(
            f"Post {n}", url=address, author=chance.choice(["", "Ann", "Bo"]), links=tuple(chance.sample(addresses, 3))
        )
        for n, address in enumerate([*addresses, *[""] * 5])
    ]
    add(domain, rows)
    analyse(domain)
    flag_articles(domain, domain.articles.filter(url__in=chance.sample(addresses, 5)), hidden=True)
    analyse(domain)
    counts = {article.pk: article.cited_by for article in domain.articles.all()}
    assert counts == {article.pk: citing(article).count() for article in domain.articles.all()}
    assert sum(counts.values()) == sum(domain.outlets.values_list("cited_by", flat=True)) > 0


def test_an_article_hidden_while_links_are_ranked_stops_counting(domain, monkeypatch):
    cited = "https://a.example/1"
    add(domain, [record("Cited", url=cited), record("Citing", url="https://b.example/1", links=(cited,))])

    def hiding(edges, method):
        flag_articles(Domain.objects.get(pk=domain.pk), domain.articles.filter(title="Citing"), hidden=True)
        return authority(edges, method)

    monkeypatch.setattr(ranking, "authority", hiding)
    analyse(domain)
    assert domain.articles.get(title="Cited").cited_by == 0


def test_scores_that_do_not_settle_are_logged(caplog):
    # Two stars of almost one size: HITS takes many thousands of steps to prefer the larger.
    authority([(n, -1) for n in range(500)] + [(n, -2) for n in range(500, 1001)], "hits")
    assert "did not settle" in caplog.text
    caplog.clear()
    authority([(1, 2), (3, 2)], "hits")
    assert not caplog.text
