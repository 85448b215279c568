"""Pages, the API and reports with rivals: each figure and each correction names its brand."""

from datetime import timedelta

import pytest
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.alerts.models import SearchWatch
from socialminer.analysis.tone.corrections import judge
from socialminer.corpus.annotations import marks
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.models import SourceBrand
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare
from socialminer.reports.design import Design
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.opinion import sentiment, sentiment_shares
from tests.brand_examples import name_brands, news, rate
from tests.factories import add, record

LATER = {"from": "2024-01-12", "to": "2024-01-21"}


@pytest.fixture
def url(domain):
    return lambda name, *arguments: reverse(name, args=[domain.slug, *arguments])


@pytest.fixture
def brewo(domain):
    """The rival's key. Acme has 40 articles, half of them negative, and Brewo has 20, all positive."""
    key = name_brands(domain, "Acme", "Brewo")["Brewo"]
    add(domain, news("Acme is dreadful", range(20)) + news("Acme ships in May", range(20)), source="Acme.csv")
    add(domain, news("Brewo is superb", range(20)), source="Brewo.csv")
    rate(domain)
    return key


@pytest.fixture
def all_mentions(domain, brewo):
    """Brewo's articles are the domain's mentions too."""
    declare(domain.sources.get(name="Brewo.csv"), f"for:own,{brewo}")
    rate(domain)


def said(response):
    return [str(message) for message in response.context["messages"]]


def test_explore_shows_and_corrects_the_brand_that_the_articles_are_about(domain, web, url, brewo, all_mentions):
    page = web.get(url("explore"), {"q": "brewo"})
    assert " ".join(page.text.split()).count("Positive for Brewo") == 20
    assert f'<option value="{brewo}" selected>' in page.text
    assert "Sentiment towards Brewo" in web.get(url("explore-panels"), {"q": "brewo"}).text
    ticked = [domain.articles.filter(title__startswith=name).first().pk for name in ("Brewo", "Acme")]
    response = web.post(url("opinion-judge"), {"ids": ticked, "label": "negative", "towards": brewo}, follow=True)
    assert said(response) == ["Set 1 article to negative for Brewo. Left 1 other alone, for not being about Brewo."]
    assert list(domain.judgements.values_list("article", "brand")) == [(ticked[0], brewo)]


def test_a_correction_for_a_brand_that_the_article_is_not_about_is_refused(domain, web, url, brewo, all_mentions):
    response = web.post(url("opinion-judge") + "?q=brewo", {"everything": "on", "label": "negative"})
    assert "none of these articles is about Acme" in response.text
    assert not domain.judgements.exists()


def test_few_ratings_give_counts_and_no_percentage_anywhere(domain, web, api, url, brewo):
    assert "50% of the rated" in web.get(url("opinion")).text
    assert "of the rated" not in web.get(url("opinion"), {"brand": brewo}).text
    served = api.get(reverse("api:opinion", args=[domain.slug])).json()["items"]
    assert [(one["name"], one["articles"], one["net"]) for one in served] == [("Acme", 40, -0.5), ("Brewo", 20, None)]
    (own,), (rival,) = (sentiment(Facts(Selection(domain, brand=key), Design())) for key in ("", brewo))
    assert own.headline == "0% of mentions about Acme were positive, and 50% negative"
    assert rival.headline == "Of 20 rated mentions about Brewo, 20 were positive, and 0 negative"
    assert "%" not in repr(rival)
    assert not sentiment_shares(Facts(Selection(domain, brand=brewo), Design()))


def test_stars_show_on_the_article_and_in_the_api(domain, web, api, url):
    add(domain, [record(text="It boils", rating=4.5)])
    rate(domain)
    page = web.get(url("article", domain.articles.get().pk)).text
    assert "4.5 of 5 stars" in page and "From the writer’s own stars" in page
    (served,) = api.get(reverse("api:articles", args=[domain.slug])).json()["items"]
    assert (served["rating"], served["sentiment"]) == (4.5, "positive")


def test_an_unclear_file_is_asked_about_and_the_answer_can_be_changed(domain, web, client_as, url, brewo):
    source = add(domain, [record(text=f"I love it {n}", language="en") for n in range(3)], source="answers.csv").source
    rate(domain)
    assert all("Which brand is this file for?" in web.get(url(name)).text for name in ("opinion", "compare"))
    assert client_as(Role.VIEWER).post(url("source-brand", source.pk), {"brand": "for:"}).status_code == 403
    for key, totals in ((brewo, [40, 23]), ("own", [43, 20])):
        web.post(url("source-brand", source.pk), {"brand": f"all-about:{key}"})
        rate(domain)
        page = web.get(url("opinion"))
        assert [one.rated for one in page.context["by_brand"]] == totals
        assert "Which brand is this file for?" not in page.text
    assert "answers.csv</a>" in page.text
    page = web.get(url("rivals"))
    assert '<option value="all-about:own" selected>' in page.text
    assert page.context["rivals_only"].count == 0
    web.post(url("source-brand", source.pk), {"brand": ""})
    assert not SourceBrand.objects.filter(source=source).exists()


def test_removing_a_rival_says_what_becomes_of_its_corrections(domain, web, url, brewo):
    judge(domain, brewo, [domain.articles.last().pk], "negative")
    assert "Its articles and 1 correction are kept" in web.get(url("rival", brewo)).text
    web.post(url("remove-rival", brewo))
    assert web.get(url("opinion-rater")).context["judgements"] == []
    web.post(url("rivals"), {"name": "Brewo"})
    rate(domain)
    assert Selection(domain, brand=brewo, sentiment="negative").count() == 1


def test_comparing_with_the_period_before_keeps_the_filters(web, url, brewo):
    def later_counts(**filters):
        page = web.get(url("compare-periods"), LATER | filters)
        assert len(page.context["chips"]) == len(filters)
        return {row.name: row.comparison.counts[1].count for row in page.context["table"].rows}

    assert later_counts() == {"Acme": 20, "Brewo": 10}
    assert later_counts(sentiment="negative") == {"Acme": 10, "Brewo": 0}
    assert later_counts(brand=brewo) == {"Brewo": 10}


def test_a_change_in_one_sentiment_needs_enough_ratings_too(domain, web, url, brewo):
    def own_figures():
        own = web.get(url("compare-periods"), LATER | {"sentiment": "negative"}).context["table"].rows[0]
        return own.comparison.change, own.percents

    assert own_figures() == (None, (None, None))
    add(domain, news("Acme is awful", range(20)), source="Acme.csv")
    add(domain, news("Brewo is awful", range(20), 2), source="Brewo.csv")
    rate(domain)
    assert own_figures() == (0, (50, 50))


def test_periods_that_overlap_are_refused(web, url, brewo):
    assert web.get(url("compare-periods"), LATER | {"against": "2024-01-02"}).status_code == 200
    refused = web.get(url("compare-periods"), LATER | {"against": "2024-01-03"})
    assert "Start the earlier one on 2 Jan 2024 or before" in refused.text


@pytest.mark.parametrize("day", ["2023-05-01", "2024-01-02", "2024-06-01"])
def test_a_milestone_outside_the_articles_is_refused(domain, web, url, brewo, day):
    assert "They cover 2 – 21 Jan 2024" in web.post(url("add-milestone"), {"name": "Launch", "day": day}).text
    assert not domain.milestones.exists()


def test_a_launch_to_come_can_be_marked_while_articles_arrive(domain, web, url):
    today = domain.today()
    add(domain, [record(f"Kettle {n}", published=today - timedelta(n)) for n in range(9)])
    for _ in range(2):
        response = web.post(url("add-milestone"), {"name": "Launch", "day": today + timedelta(9)}, follow=True)
    assert "It can be compared once" in said(response)[0]
    assert domain.milestones.count() == 1


def test_a_saved_search_is_replaced_only_when_asked_and_keeps_its_alert(domain, web, url):
    search = save_search(Selection(domain, query="loud OR bad"), "Complaints", tagging=True)
    watch = SearchWatch.objects.create(search=search, after_article=0)
    form = {"name": "complaints", "tagging": "on"}
    assert web.post(url("save-search") + "?q=loud+OR+bad", form).status_code == 302
    assert "loud OR bad" in web.post(url("save-search") + "?q=launches", form).text
    assert domain.saved_searches.get().params == {"q": "loud OR bad"}
    web.post(url("save-search") + "?q=launches", form | {"replace": "on"})
    assert SearchWatch.objects.get(pk=watch.pk).search.params == {"q": "launches"}
    assert "Its alert stops" in web.get(url("explore-saved")).text


def test_taking_marks_off_reports_only_those_that_were_there(domain, web, url):
    add(domain, [record(f"Kettle {n}") for n in range(5)])
    ids = list(domain.articles.values_list("pk", flat=True))
    marks.set_starred(ids[:2])
    marks.add_tag(domain, ids[:3], "Key")
    assert "It was put on 3 articles by hand" in web.get(url("explore-saved")).text
    for action, report in (("unstar", "Took the star off 2 articles."), ("untag", "Took the tag off 3 articles.")):
        response = web.post(url("explore-act"), {"action": action, "tag": "Key", "everything": "on"}, follow=True)
        assert said(response) == [report]


@pytest.mark.browser
def test_rating_many_on_a_phone_names_the_brand_and_asks_first(domain, page, url, brewo, all_mentions):
    from playwright.sync_api import expect

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(url("explore") + "?q=brewo")
    page.get_by_label("Tick every article shown").check()
    page.get_by_label("More actions").click()
    expect(page.get_by_label("Sentiment towards")).to_have_value(brewo)
    page.wait_for_function(
        """() => { const box = document.querySelector("#bulk details[open] .menu-panel").getBoundingClientRect();
        return box.left >= 0 && box.right <= 390; }"""
    )
    page.get_by_role("button", name="Rate as negative").click()
    expect(page.get_by_text("Set 20 articles to negative for Brewo.")).to_be_visible()
    assert asked[0].startswith("Rate 20 articles as negative?")
