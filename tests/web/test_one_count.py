"""For any selection, the chart, the list, the panels, the API and the export count the same articles."""

import csv
import html
import io
import json
import random
import re
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db.models import F, OuterRef, Q, Subquery
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from socialminer.corpus.annotations import marks
from socialminer.corpus.brands import save_rival
from socialminer.corpus.changes import flag_articles
from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.models import AUTHORITY, Sighting, Standing, Tone
from socialminer.corpus.select import columns
from socialminer.corpus.select.paging import ORDERS, page_of
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare
from socialminer.errors import UserError
from socialminer.web.links import explore_url, selection_url
from tests.factories import START, add, record
from tests.mining.query.strategies import WORDS, queries

DAYS = 40


@pytest.fixture
def filters(domain, web, monkeypatch):
    """Fills the domain with every kind of article. Returns the values that each field of a Selection may take."""
    monkeypatch.setattr(columns.storage, "BLOCK_SIZE", 32)
    chance = random.Random(5)
    update_domain(domain, time_zone="Pacific/Auckland")
    set_query(domain, "xbox OR one OR price OR disney")
    rival = save_rival(domain, "Cafe", "cafe")
    rows = [
        record(
            chance.choice([" ".join(chance.choices(WORDS, k=2)), "Wire story on the Xbox price goes everywhere"]),
            text=" ".join(chance.choices(WORDS, k=9)),
            published=chance.choice(
                [None, START.date(), *(START + timedelta(hours=chance.randrange(24 * DAYS)) for _ in range(8))]
            ),
            url=f"https://{chance.choice(['example.com', 'blog.example.com', 'other.org'])}/{number}",
            author=chance.choice(["Zoë Ray", "bo", ""]),
            channel=chance.choice(["news", "forum"]),
            language=chance.choice(["en", "de"]),
            country=chance.choice(["NZ", ""]),
            engagement=chance.choice([None, 0, 7]),
            links=chance.choice([(), ("https://outside.example/page",)]),
        )
        for number in range(240)
    ]
    add(domain, rows[:120], source="whole.csv")
    add(domain, rows[80:], source="filtered.csv", filtered=True)
    declare(add(domain, rows[100:140], source="reviews.csv", filtered=True).source, f"all-about:{rival.pk}")
    ids = list(domain.articles.values_list("pk", flat=True))

    def some(count=120):
        return chance.sample(ids, count)

    story = domain.stories.create(name="A story")
    domain.articles.filter(pk__in=some()).update(story=story)
    for key, label in (("own", "negative"), (str(rival.pk), "positive")):
        Tone.objects.bulk_create(Tone(article_id=pk, brand=key, label=label, origin="rater") for pk in some())
    domain.articles.filter(pk__in=some(30)).update(link_authority=F("pk") % 3 / 3.0)
    domain.outlets.filter(host="other.org").update(authority=0.5, listed_by=1)
    columns.rebuild(domain.pk)
    domain.authors.filter(name="bo").update(own=True)
    flag_articles(domain, domain.articles.filter(pk__in=some(15)), hidden=True)
    marks.set_starred(some())
    marks.set_read(some(), web.user)
    sources = list(domain.sources.values_list("pk", flat=True))
    return {
        "start": [START.date() + timedelta(day) for day in (-5, 0, 9)],
        "end": [START.date() + timedelta(day) for day in (9, 30, 400)],
        "outlet": list(domain.outlets.values_list("pk", flat=True)),
        "author": list(domain.authors.values_list("pk", flat=True)),
        "source": sources,
        "first_source": sources,
        "sources": [tuple(sources), tuple(sources[:1])],
        "other_than": [(story.pk,), (0,)],
        "undated": [True],
        "ids": [tuple(some(9))],
        "story": [0, story.pk],
        "channel": ["news"],
        "language": ["de"],
        "country": ["NZ", "none"],
        "sentiment": ["negative", "positive", "none"],
        "tag": [marks.add_tag(domain, some(), "Price").pk],
        "starred": [True],
        "unread": [web.user.pk],
        "own": ["only", "without"],
        "copies": ["originals", "copies"],
        "brand": ["own", "any", "several", str(rival.pk)],
        "not_about": ["own", "any", str(rival.pk)],
    }


def opened(domain, address):
    return Selection.from_params(domain, dict(parse_qsl(urlsplit(html.unescape(address)).query)))


def listed(selection, order):
    page = page_of(selection, order, size=40)
    articles = page.articles
    while page.next_after:
        page = page_of(selection, order, page.next_after, size=40)
        articles += page.articles
    return [article.url for article in articles]


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(seed=st.randoms(use_true_random=True), query=st.just("") | queries)
def test_one_count(domain, web, api, filters, django_capture_on_commit_callbacks, seed, query):
    chosen = {name: seed.choice(filters[name]) for name in seed.sample(sorted(filters), seed.randint(0, 3))}
    selection = Selection(domain, query=query, **chosen)
    assert opened(domain, explore_url(selection)) == selection
    with django_capture_on_commit_callbacks(execute=True):  # Outside a test, the matcher's verdicts are kept.
        expected = selection.count()

    page = web.get(
        reverse("explore", args=[domain.slug]), selection.params() | {"unit": seed.choice(["day", "week", "month"])}
    )
    count, urls = page.context["count"], listed(selection, seed.choice(list(ORDERS)))
    assert len(urls) == len(set(urls)) == count == expected

    served, address = [], f"{reverse('api:articles', args=[domain.slug])}?{selection.query_string()}&limit=90"
    while address:
        reply = api.get(address).json()
        assert reply["count"] == count
        served, address = served + [item["url"] for item in reply["items"]], reply["next"]
    assert sorted(served) == sorted(urls)

    exported = b"".join(web.get(selection_url("explore-csv", selection)).streaming_content).decode("utf-8-sig")
    assert sorted(row["url"] for row in csv.DictReader(io.StringIO(exported))) == sorted(urls)

    figure = re.search(r'<script type="application/json">(.*?)</script>', page.text, re.DOTALL)
    trace = json.loads(figure[1])["data"][0] if figure else {"y": [], "customdata": []}
    bars = [(height or 0, link) for height, link in zip(trace["y"], trace["customdata"], strict=True)]
    assert sum(height for height, _ in bars) + page.context["undated"].count == count

    panels = web.get(selection_url("explore-panels", selection)).text
    numbers = [(int(n), link) for link, n in re.findall(r'<a href="([^"]+)" title.*?"number">(\d+)<', panels)]
    assert bool(numbers) == bool(count)
    for number, link in numbers + sorted(bars)[-3:]:
        assert opened(domain, link).count() == number, link


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(seed=st.randoms(use_true_random=True))
def test_columns_and_rows_give_the_same_list_in_every_order(domain, filters, seed):
    chosen = {name: seed.choice(filters[name]) for name in seed.sample(sorted(filters), seed.randint(0, 3))}
    selection = Selection(domain, query=seed.choice(["", "price", "-xbox", "lang:de OR site:other.org"]), **chosen)
    if moves := seed.choice(["", "", "leaving", "arriving"]):
        filtering = seed.choice([(), tuple(filters["source"][:1])])
        selection = selection.but(moves=moves, draft=seed.choice(["", "cafe -price"]), filtering=filtering)
    articles, order = selection.articles(), seed.choice(list(ORDERS))
    assert selection.table().ids.tolist() == sorted(articles.values_list("pk", flat=True))
    some = seed.sample(sorted(domain.articles.values_list("pk", flat=True)), 20)
    assert set(selection.articles(some)) == {article for article in articles if article.pk in some}
    keys = {
        "newest": (F("day").desc(nulls_last=True), "-published", "-pk"),
        "oldest": (F("day").asc(nulls_last=True), "published", "pk"),
        "authority": (AUTHORITY.desc(), "-pk"),
        "engagement": (F("engagement").desc(nulls_last=True), "-pk"),
    }
    assert listed(selection, order) == list(articles.order_by(*keys[order]).values_list("url", flat=True))


def test_each_filter_selects_what_the_rows_say(domain, filters):
    own_tones = Tone.objects.filter(brand="own")
    is_ours = Q(outlet__own=True) | Q(author__own=True)
    first_sighting = Sighting.objects.filter(article=OuterRef("pk")).order_by("pk").values("source")[:1]
    mentions = domain.articles.filter(standing=Standing.MENTION).alias(first_source=Subquery(first_sighting))
    conditions = {
        **{
            name: lambda value, name=name: Q(**{name: value or None})
            for name in ("outlet", "author", "story", "first_source")
        },
        **{
            name: lambda value, name=name: Q(**{name: value.replace("none", "")})
            for name in ("channel", "language", "country")
        },
        "start": lambda day: Q(day__gte=day),
        "end": lambda day: Q(day__lte=day),
        "undated": lambda _: Q(day=None),
        "source": lambda pk: Q(sightings__source=pk),
        "sources": lambda pks: Q(sightings__source__in=pks),
        "other_than": lambda pks: ~Q(story__in=pks),
        "ids": lambda pks: Q(pk__in=pks),
        "sentiment": lambda label: (
            ~Q(tones__in=own_tones) if label == "none" else Q(tones__in=own_tones.filter(label=label))
        ),
        "tag": lambda pk: Q(taggings__tag=pk),
        "starred": lambda _: Q(stars__isnull=False),
        "unread": lambda pk: ~Q(read_marks__user=pk),
        "own": lambda choice: is_ours if choice == "only" else ~is_ours,
    }
    for name, condition in conditions.items():
        for value in filters[name]:
            selected = Selection(domain, **{name: value}).table().ids.tolist()
            assert set(selected) == set(mentions.filter(condition(value)).values_list("pk", flat=True)), (name, value)


def test_opposite_filters_split_the_whole(domain, filters):
    whole = Selection(domain)
    for name in ("own", "copies", "story", "country", "first_source"):
        counts = [whole.but(**{name: value}).count() for value in filters[name]]
        assert sum(map(bool, counts)) > 1 and sum(counts) == whole.count(), name


def test_thousands_of_sources_fit_in_an_address(domain):
    selection = Selection(domain, sources=(*range(4, 3000), 3001, *range(3005, 9000)))
    assert explore_url(selection).endswith("sources=4..2999%2C3001%2C3005..8999")
    assert opened(domain, explore_url(selection)) == selection
    for text in ("1..99999999999", "5..3", "1..2..3"):
        with pytest.raises(UserError):
            Selection.from_params(domain, {"sources": text})
