import pytest
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.analysis.tone.models import Judgement
from socialminer.corpus.brands import save_rival
from socialminer.corpus.select.selection import Selection
from tests.brand_examples import rate
from tests.factories import add, record

TITLES = ["I love kettles", "Kettles are awful <b>rubbish", "Kettles ship in May", "Brewo is superb, unlike kettles"]


@pytest.fixture
def rated(domain):
    add(domain, [record(f"{title} {day}", day, language="en") for title in TITLES for day in range(3)])
    save_rival(domain, "Brewo", "Brewo")
    rate(domain)
    return domain


def test_an_empty_domain_says_so(web, domain):
    assert "No mentions to rate" in web.get(reverse("opinion", args=[domain.slug])).text
    assert "Nothing left to check" in web.get(reverse("opinion-check", args=[domain.slug])).text


@pytest.mark.parametrize("rival", [False, True])
def test_every_bar_opens_as_many_articles_as_it_shows(web, rated, rival):
    response = web.get(reverse("opinion", args=[rated.slug]), {"brand": rated.rivals.get().pk} if rival else {})
    bars = [
        bar for one in response.context["over_time"].chart.series for bar in zip(one.values, one.links, strict=True)
    ]
    assert sum(value for value, _ in bars) == response.context["tally"].total == (3 if rival else 12)
    for value, link in bars:
        assert Selection.from_params(rated, web.get(link).wsgi_request.GET).count() == value
    assert "Not checked" in response.text


def test_quotes_stay_text(web, rated):
    assert "&lt;b&gt;rubbish" in web.get(reverse("opinion-voices", args=[rated.slug])).text


def test_a_correction_shows_at_once_and_can_be_withdrawn(web, rated):
    article = rated.articles.get(title="I love kettles 0")
    url, htmx = reverse("opinion-judge", args=[rated.slug]), {"HX-Request": "true"}
    assert (
        "Judged by an analyst; it was positive."
        in web.post(url, {"ids": article.pk, "label": "negative"}, headers=htmx).text
    )
    assert article.title in web.get(reverse("opinion-rater", args=[rated.slug])).text
    assert "Rated automatically." in web.post(url, {"ids": article.pk, "label": "withdraw"}, headers=htmx).text


def test_a_whole_list_can_be_corrected(web, rated):
    web.post(reverse("opinion-judge", args=[rated.slug]) + "?q=May", {"everything": "1", "label": "none"})
    assert Selection(rated, sentiment="none").count() == 3


def test_checked_articles_are_not_drawn_again(web, rated):
    url = reverse("opinion-check", args=[rated.slug])
    drawn = [article.pk for article, _ in web.get(url).context["sample"]]
    response = web.post(url, {"drawn": drawn, **{f"article-{pk}": "neutral" for pk in drawn}}, follow=True)
    assert Judgement.objects.filter(sampled=True, label="neutral").count() == 10
    assert len(response.context["sample"]) == 2
    assert "10 of the 30 answers" in response.text


def test_only_an_administrator_chooses_the_model(client_as, domain):
    url = reverse("opinion-rater", args=[domain.slug])
    assert client_as(Role.OWNER).post(url, {"model": ""}).status_code == 403
    assert client_as(Role.OWNER, administrator=True).post(url, {"model": ""}).status_code == 302
