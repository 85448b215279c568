"""The pages of articles and outlets."""

from django.urls import reverse

from socialminer.sources.records import Citation
from tests.factories import add, analyse, record


def page_of(web, domain, title):
    return web.get(reverse("article", args=[domain.slug, domain.articles.get(title=title).pk]))


def linked(domain):
    scoop = "https://a.example/scoop"
    citing = [record(f"Follow-up on {host}", url=f"https://{host}.example/next", links=(scoop,)) for host in "abc"]
    add(domain, [record("Scoop", url=scoop), *citing])


def test_cited_by_lists_exactly_what_it_counts(web, domain):
    linked(domain)
    analyse(domain)
    context = page_of(web, domain, "Scoop").context
    assert sorted(article.title for article in context["citing"]) == ["Follow-up on b", "Follow-up on c"]
    outlet = context["article"].outlet
    citations = web.get(reverse("outlet", args=[domain.slug, outlet.pk]), {"tab": "citations"}).context["page"]
    assert len(citations) == outlet.cited_by == context["article"].cited_by == 2


def test_outlets_say_which_measure_ranks_them(web, domain):
    def ranking():
        context = web.get(reverse("outlets", args=[domain.slug])).context
        return context["order"], context["page"][0]["host"]

    linked(domain)
    assert ranking() == ("mentions", "a.example")
    analyse(domain)
    assert ranking() == ("cited", "a.example")
    add(domain, [Citation("https://a.example/", "https://c.example/")], source="blogroll.csv")
    analyse(domain)
    assert ranking() == ("authority", "c.example")


def test_a_reply_stands_under_the_one_it_answers(web, domain):
    replies = [("first", "post"), ("second", "post"), ("answer", "first")]
    rows = [record(name, n, local_id=name, thread="post", parent=parent) for n, (name, parent) in enumerate(replies, 1)]
    add(domain, [record("post", local_id="post"), *rows])
    for title in ("post", "answer"):
        thread = page_of(web, domain, title).context["thread"]
        assert [(reply.title, depth) for reply, depth in thread] == [("first", 0), ("answer", 1), ("second", 0)]
