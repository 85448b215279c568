"""Changing which company is the own brand, without anyone's choices passing to another."""

import pytest
from django.urls import reverse

from socialminer.analysis.compare.shares import compare_brands
from socialminer.analysis.tone.corrections import judge
from socialminer.analysis.tone.tallies import by_brand
from socialminer.corpus import queries
from socialminer.corpus.annotations.searches import save_search, selection_of
from socialminer.corpus.brands import OWN, brands_of, save_rival
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare
from socialminer.errors import UserError
from tests.brand_examples import name_brands, news, rate
from tests.factories import add, record

QUERY = "(Acme OR Akme) NOT cartoon"


@pytest.fixture
def rival(domain):
    """Each brand has an export, reviews and corrections. Acme's reviews are its own only by having come first."""

    def reviews(count, stars):
        return [record(day=n % 10, text=f"It boils {n}", author=f"P{stars}x{n}", rating=stars) for n in range(count)]

    add(domain, reviews(11, 2), source="first.csv")
    key = name_brands(domain, QUERY, "Brewo")["Brewo"]
    declare(add(domain, reviews(13, 5), source="second.csv").source, f"all-about:{key}")
    shared = news("Acme and Brewo meet", range(10), sentiment="neutral")
    declare(add(domain, news("Acme is dreadful", range(10), 2) + shared, source="third.csv").source, "for:own")
    add(domain, news("Brewo is superb", range(10), 3) + news("A Brewo cartoon", [1]), source="Brewo.csv")
    both = list(domain.articles.filter(title__contains="meet").values_list("pk", flat=True))
    judge(domain, OWN, both[:3], "positive")
    judge(domain, key, both[:2], "negative")
    rate(domain)
    return domain.rivals.get()


def figures(domain):
    domain.refresh_from_db()
    pairs = zip(compare_brands(Selection(domain)).voices, by_brand(Selection(domain)), strict=True)
    return {voice.brand.name: (voice.daily, voice.percent, dict(opinion.counts)) for voice, opinion in pairs}


def make_own(web, rival, name):
    address = reverse("make-own-brand", args=[rival.domain.slug, rival.pk])
    return web.post(address, {"name": name}, follow=True).text


def edit_query(domain, text):
    queries.save_draft(queries.draft_of(domain, text, with_imports=False), reason="Wider", by=None)


def test_making_a_rival_the_own_brand_swaps_the_figures_and_doing_it_again_undoes_it(domain, web, rival):
    before, search = figures(domain), save_search(Selection(domain, brand=str(rival.pk)), "Brewo’s")
    assert [sum(daily.values()) for daily, _, _ in before.values()] == [41, 53]
    assert "Make this the own brand" in web.get(reverse("rivals", args=[domain.slug])).text
    for name, query, mentions in (("Brewo", "Brewo NOT cartoon", 54), ("Acme", QUERY, 41)):
        assert f"{name} is now the own brand" in make_own(web, rival, name)
        assert "Nothing was changed" in make_own(web, rival, name)
        assert figures(domain) == before
        rate(domain)
        assert figures(domain) == before
        assert (brands_of(domain)[0].name, domain.query_text, Selection(domain).count()) == (name, query, mentions)
        search.refresh_from_db()
        assert selection_of(search).count() == 53
    assert queries.version_number(domain) == 3
    assert queries.one_sided_edits(domain, record().published.date()) == []


def test_a_rivals_own_exclusions_are_not_made_everyones_by_a_swap(domain, web, rival):
    save_rival(domain, "Brewo", "Brewo NOT beer", rival)
    assert "Move that to the domain’s query first" in make_own(web, rival, "Brewo")
    domain.refresh_from_db()
    assert domain.query_text == QUERY


@pytest.mark.parametrize("text", ["Brewo", "Cuppa NOT cartoon", "Brewo OR Akme"])
def test_a_query_for_another_company_does_not_get_the_own_brands_choices(domain, rival, text):
    with pytest.raises(UserError, match="3 corrections and 1 file for Acme"):
        edit_query(domain, text)
    edit_query(domain, "")
    with pytest.raises(UserError, match="another company"):
        edit_query(domain, text)


def test_a_rival_is_not_edited_into_another_company(domain, web, rival):
    address = reverse("rival", args=[domain.slug, rival.pk])
    for name, query in (("Cuppa", "Cuppa"), ("Brewo", "Acme")):
        assert "2 corrections and 1 file for Brewo" in web.post(address, {"name": name, "query": query}).text
    assert domain.rivals.get().query == "Brewo"


def test_other_words_for_the_same_company_are_saved(domain, rival):
    for text in ("Acme*", "Acme OR Acmeco"):
        edit_query(domain, text)
    for name, query in (("Brewo Ltd", "Brewo OR Bruo"), ("Brewo Ltd", "BRW")):
        save_rival(domain, name, query, rival)
    assert [brand.query_text for brand in brands_of(domain)] == ["Acme OR Acmeco", "BRW"]
