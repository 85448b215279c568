"""The own brand and its rivals are matched, de-duplicated, rated and compared by the same rules."""

import random
from collections import Counter

import pytest

from socialminer.accounts.teams import first_team
from socialminer.analysis.compare.shares import before_and_after, compare_brands
from socialminer.analysis.tone import corrections
from socialminer.analysis.tone.tallies import ToneTally, by_brand, tally
from socialminer.analysis.tone.trust import draw_sample, rating_note, why_unrated
from socialminer.corpus.brands import OWN, brands_of, remove_rival, save_rival
from socialminer.corpus.domains import create_domain
from socialminer.corpus.select import export
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import choice_named, declare, unclear_files
from socialminer.errors import UserError
from tests.brand_examples import infer, name_brands, news, rate
from tests.factories import START, add, assert_columns_are_current, record

NAMES = ["Acme", "Brewo", "Cuppa"]
SAYINGS = ["{} is superb and I love it", "{} is dreadful rubbish", "{} opens a new plant in the spring"]
SAYINGS += ["{} is wonderful, but {} is awful", "The weather stays mild for the week"]
MONTH = range(20)


def days(first, last):
    return Period(record(day=first).published.date(), record(day=last).published.date())


def counts(domain):
    rate(domain)
    assert_columns_are_current()
    return {one.name: dict(one.counts) for one in by_brand(Selection(domain))}


def shares(domain, **filters):
    infer(domain)
    found = compare_brands(Selection(domain, days(0, 19).start, days(0, 19).end, **filters))
    return {voice.brand.name: voice.percent for voice in found.voices}


def reviews(*stars, text="It boils water"):
    return [record(text=f"{text} {n}", author=f"P{n}", language="en", rating=one) for n, one in enumerate(stars)]


def study(own, seed, filtered):
    """Every figure of each brand, from the same invented files, with copies, vendors' labels and corrections."""
    chance, domain = random.Random(seed), create_domain(first_team(), f"Study {NAMES.index(own)}")
    keys = name_brands(domain, own, *(name for name in NAMES if name != own))
    for name in NAMES:
        rows = [
            record(
                f"{chance.choice(SAYINGS).format(name, chance.choice(NAMES))}, says report {chance.randrange(12)}",
                n % 20,
                language="en",
                url=f"https://paper{n}.example/{name}",
                sentiment=chance.choice(["", "", "", "negative"]),
            )
            for n in range(chance.randrange(60, 90))
        ]
        add(domain, rows, source=f"{name}.csv", filtered=filtered)
    add(domain, reviews(5, 1, 4), source="Brewo reviews.csv")
    for name in NAMES[:2]:
        about = Selection(domain, brand=keys[name], query=name).articles().order_by("url")
        corrections.judge(domain, keys[name], list(about.values_list("pk", flat=True)[:4]), "neutral")
    rate(domain)
    figures = {name: [] for name in NAMES}
    for selection in (Selection(domain), Selection(domain, copies="originals")):
        for voice, opinion in zip(compare_brands(selection).voices, by_brand(selection), strict=True):
            assert voice.percent and opinion.rated
            figures[voice.brand.name] += [voice.daily, voice.percent, opinion.counts, rating_note(opinion.selection)]
        for row in before_and_after(selection, days(0, 9), days(10, 19)).rows:
            figures[row.name] += [row.percents, row.comparison.change]
    return figures


@pytest.mark.parametrize(("seed", "filtered"), [(1, False), (2, True)])
def test_swapping_the_own_brand_with_a_rival_swaps_their_figures(db, seed, filtered):
    assert study("Acme", seed, filtered) == study("Brewo", seed, filtered)


def test_the_own_brand_wins_no_tie_in_rounding(db):
    found = []
    for own in NAMES:
        domain = create_domain(first_team(), f"Study {len(found)}")
        name_brands(domain, own, *(name for name in NAMES if name != own))
        add(domain, [row for name in NAMES for row in news(name, MONTH)])
        found.append(shares(domain))
    assert found[0] == found[1] == found[2]


def test_a_rivals_copies_are_taken_out_as_the_own_brands_are(domain):
    name_brands(domain, "Acme", "Brewo")
    copies = [
        record(f"{name} recalls its best-selling kettle", 3, url=f"https://paper{n}.example/{name}")
        for name in NAMES[:2]
        for n in range(9)
    ]
    add(domain, [*copies, *news("Acme", MONTH), *news("Brewo", MONTH)], filtered=True)
    assert shares(domain, copies="originals") == {"Acme": 50, "Brewo": 50}


def test_opinion_counts_only_the_articles_about_the_brand(domain):
    add(domain, news("Acme is superb", range(2)) + news("Salmonella outbreak is dreadful", MONTH, 2))
    assert counts(domain) == {"Kettles": {"positive": 2, "negative": 40}}
    name_brands(domain, "Acme")
    assert counts(domain) == {"Acme": {"positive": 2}}
    assert len(draw_sample(domain, brands_of(domain)[0], 10)) == 2
    assert Counter(row["sentiment"] for row in export.rows(Selection(domain))) == {"positive": 2, "": 40}


def test_a_vendors_label_goes_to_the_brand_that_its_file_was_exported_for(domain):
    keys = name_brands(domain, "Acme", "Brewo")
    both = news("Acme and Brewo ship in May", [0])[0]
    add(domain, news("Acme ships in May", MONTH), source="first.csv")
    recalls = news("Brewo ships in May", MONTH, sentiment="negative")
    source = add(domain, [*recalls, record(both.title, url=both.url, sentiment="negative")], source="second.csv").source
    assert counts(domain) == {"Acme": {"neutral": 21}, "Brewo": {"negative": 21}}
    add(domain, [record(both.title, url=both.url, sentiment="positive")], source="first.csv")
    assert counts(domain) == {"Acme": {"neutral": 20, "positive": 1}, "Brewo": {"negative": 21}}
    declare(source, "for:")
    assert counts(domain)["Brewo"] == {"neutral": 21}
    declare(source, f"for:{OWN},{keys['Brewo']}")
    assert counts(domain)["Brewo"] == {"neutral": 1, "negative": 20}


def test_stars_come_after_the_analyst_and_before_a_vendor_and_the_rater(domain):
    rows = reviews(1, 2, 3, 4, 5, None, text="I love it")
    add(domain, [*rows, record(text="Fine", rating=5, sentiment="negative")])
    corrections.judge(domain, OWN, [domain.articles.get(rating=1).pk], "neutral")
    rate(domain)
    labels = Counter((row["rating"], row["sentiment"]) for row in export.rows(Selection(domain)))
    assert labels == {(1, "neutral"): 1, (2, "negative"): 1, (3, "neutral"): 1, (4, "positive"): 1} | {
        (5, "positive"): 2,
        (None, "positive"): 1,
    }
    assert "5 by their writers’ stars; 1 by an analyst" in rating_note(Selection(domain))


def test_reviews_stay_the_own_brands_when_it_is_named_and_gets_rivals(domain):
    add(domain, reviews(5, 5, 1), source="export.csv")
    name_brands(domain, "Acme", "Brewo")
    add(domain, reviews(1, 1, text="It leaks"), source="brewo_reviews.csv")
    unknown = add(domain, reviews(4, text="It hums"), source="more.csv").source
    assert counts(domain) == {"Acme": {"positive": 2, "negative": 1}, "Brewo": {"negative": 2}}
    assert unclear_files(domain) == [unknown]
    declare(unknown, choice_named(domain, "brewo"))
    assert counts(domain)["Brewo"] == {"negative": 2, "positive": 1}
    remove_rival(domain.rivals.get())
    assert counts(domain) == {"Acme": {"positive": 2, "negative": 1}}


def test_reviews_that_the_query_filters_are_asked_about_unless_their_file_names_the_brand(domain):
    name_brands(domain, "Acme")
    shop = add(domain, reviews(1, 1, 1), source="shop.csv", filtered=True).source
    add(domain, reviews(5, 5, text="It hums"), source="Acme.csv", filtered=True)
    assert counts(domain) == {"Acme": {"positive": 2}}
    assert unclear_files(domain) == [shop]


def test_a_brand_is_named_by_its_name_or_refused(domain):
    assert choice_named(domain, "Acme") == f"all-about:{OWN}"
    assert domain.query_text == "Acme"
    with pytest.raises(UserError, match="only “Acme”"):
        choice_named(domain, "Brewo")
    source = add(domain, reviews(5)).source
    for choice in ("for:77", "all-about:", "for:own,own", "own"):
        with pytest.raises(UserError):
            declare(source, choice)


def test_a_removed_rival_returns_with_its_corrections_and_files(domain):
    keys = name_brands(domain, "Acme", "Brewo")
    declare(add(domain, reviews(5, 5)).source, f"all-about:{keys['Brewo']}")
    corrections.judge(domain, keys["Brewo"], [domain.articles.first().pk], "negative")
    remove_rival(domain.rivals.get())
    assert counts(domain) == {"Acme": {}}
    save_rival(domain, "BREWO", "Brewo OR Brew0")
    assert counts(domain)["BREWO"] == {"positive": 1, "negative": 1}


def loose_export(name, span, passing=""):
    """As a vendor gives it: most headlines do not name the brand, and a few name only another."""
    rows = news(f"{name} ships", span) + news(f"Markets {len(name)}{name[0]} drift", span, 3)
    return rows + (news(f"{passing} in {name[0]} passing", span[::10]) if passing else [])


@pytest.mark.parametrize("file_name", ["{}.csv", "export {number}.csv"])
@pytest.mark.parametrize(("span", "expected"), [(None, None), (range(12, 20), None), (MONTH, 35.5)])
def test_a_rival_whose_export_is_short_or_missing_gets_no_share(domain, file_name, span, expected):
    name_brands(domain, *NAMES)
    for number, name in enumerate(NAMES):
        if its_days := MONTH if name != "Cuppa" else span:
            rows = loose_export(name, its_days, "Cuppa" if name == "Acme" else "")
            add(domain, rows, source=file_name.format(name, number=number))
    assert shares(domain)["Cuppa"] == expected
    *_, cuppa = before_and_after(Selection(domain), days(0, 9), days(10, 19)).rows
    assert cuppa.comparison.basis.lacking == (() if expected else ("Cuppa",))
    later = Selection(domain, days(10, 19).start, days(10, 19).end, brand=brands_of(domain)[2].key)
    assert cuppa.comparison.counts[1].count == later.count()


def test_the_default_period_is_what_all_brands_files_have_in_common(domain):
    name_brands(domain, "Acme", "Brewo")
    add(domain, news("Acme", range(15), 4), source="Acme January.csv")
    add(domain, news("Acme", range(15, 30), 4), source="Acme February.csv")
    add(domain, news("Brewo", range(5, 30), 4), source="Brewo.csv")
    add(domain, [record(day=day, text=f"It boils {day}", rating=5) for day in range(9, 18)], source="Acme reviews.csv")
    infer(domain)
    found = compare_brands(Selection(domain))
    assert (found.period, [voice.percent for voice in found.voices]) == (days(5, 29), [50, 50])


def test_a_file_on_a_whole_field_covers_its_brands_unless_others_are_for_one_each(domain):
    name_brands(domain, "Acme", "Brewo")
    field = add(domain, loose_export("Acme", MONTH) + loose_export("Brewo", MONTH), source="field.csv").source
    assert shares(domain) == {"Acme": 50, "Brewo": 50}
    add(domain, news("Acme grows", MONTH), source="more.csv")
    assert shares(domain) == {"Acme": None, "Brewo": None}
    assert unclear_files(domain) == [field]


def test_reviews_count_towards_shares_only_if_every_brand_has_some(domain):
    def dated(text, each):
        return [record(day=day, text=f"{text} {day}x{n}", rating=5) for day in MONTH for n in range(each)]

    name_brands(domain, "Acme", "Brewo")
    add(domain, news("Acme", MONTH) + news("Brewo", MONTH), source="news.csv")
    add(domain, dated("It boils", 4), source="acme reviews.csv")
    assert shares(domain) == {"Acme": 50, "Brewo": 50}
    add(domain, dated("It hums", 2), source="brewo reviews.csv")
    assert shares(domain) == {"Acme": 62.5, "Brewo": 37.5}


@pytest.mark.parametrize(("rated", "unrated", "shown"), [(29, 0, False), (30, 30, True), (30, 31, False)])
def test_a_percentage_takes_thirty_rated_articles_and_half_of_all(domain, rated, unrated, shown):
    found = ToneTally(Selection(domain), Counter(positive=rated, none=unrated))
    assert (found.net, found.shares) == ((1, {"positive": 1, "neutral": 0, "negative": 0}) if shown else (None, None))


def test_the_reason_for_no_rating_is_the_true_one(domain):
    add(domain, [record("Le couvercle est vraiment nul", language="fr")])
    assert why_unrated(tally(Selection(domain))) == "Not all read yet"
    rate(domain)
    assert why_unrated(tally(Selection(domain))) == "In other languages"
    add(domain, [record("I love it", published=START, language="en")])
    corrections.judge(domain, OWN, [domain.articles.get(language="en").pk], "")
    rate(domain)
    assert why_unrated(tally(Selection(domain))) == "1 in other languages, the rest unclear"
