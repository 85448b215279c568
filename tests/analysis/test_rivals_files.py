"""Whose file it is decides whether its rows are the domain's mentions, and a brand column whose each row is."""

from collections import Counter
from io import BytesIO

import pytest

from socialminer.analysis.compare.shares import compare_brands
from socialminer.analysis.tone.tallies import by_brand
from socialminer.analysis.volume.coverage import reach_of
from socialminer.corpus import queries
from socialminer.corpus.brands import brands_of, remove_rival, save_rival
from socialminer.corpus.ingest.imports import start_import, undo_import
from socialminer.corpus.models import RowBrand, Tone
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare, unclear_files
from socialminer.operations.swapping import make_own_brand
from socialminer.sources.files.options import ReadOptions
from tests.brand_examples import name_brands, news, rate
from tests.factories import add, analyse, record


def reviews(brand, stars):
    return [record(day=n % 10, text=f"It boils {n}", author=f"{brand[::-1]} {n}", rating=stars) for n in range(40)]


def figures(domain):
    """The domain's mentions, and each brand's count in Compare and in Opinion."""
    rate(domain)
    everything = Selection(domain)
    compared = [voice.count for voice in compare_brands(everything).voices]
    return everything.count(), compared, [one.rated for one in by_brand(everything)]


def filter_imports(domain, wanted=True):
    queries.save_draft(queries.draft_of(domain, domain.query_text, with_imports=wanted), reason="Rivals", by=None)


@pytest.fixture
def rivals_file(domain):
    """It has 30 articles, of which 10 name Acme too. Acme's own file has 20, of which 10 do not name it."""
    name_brands(domain, "Acme", "Brewo")
    add(domain, news("Acme is dreadful", range(10)) + news("Kettles sell well", range(10)), source="Acme.csv")
    rows = news("Brewo is superb", range(10), 2) + news("Brewo and Acme are fine", range(10))
    return add(domain, rows, source="Brewo.csv").source


def test_a_rivals_file_counts_for_the_rival_and_as_mentions_only_where_it_matches(domain, rivals_file):
    assert figures(domain) == (30, [20, 30], [20, 30])
    add(domain, news("Brewo is lovely", range(10)), source="Brewo.csv")
    assert figures(domain) == (30, [20, 40], [20, 40])


def test_the_mentions_follow_a_change_of_the_files_brand(domain, rivals_file):
    key = domain.rivals.get().pk
    for choice, mentions in ((f"for:own,{key}", 50), (f"all-about:{key}", 30), ("for:own", 50), ("for:", 30)):
        declare(rivals_file, choice)
        assert Selection(domain).count() == figures(domain)[0] == mentions


def test_a_removed_rivals_file_stays_out_until_it_is_called_the_own_brands(domain, rivals_file):
    rate(domain)
    remove_rival(domain.rivals.get())
    rate(domain)
    assert Selection(domain).count() == 30
    declare(rivals_file, "for:own")
    assert Selection(domain).count() == 50


def test_a_filter_that_was_asked_for_outlasts_a_change_of_brand(domain, rivals_file):
    asked = add(domain, news("Brewo is lovely", range(10)), source="Brewo 2.csv", filtered=True).source
    filter_imports(domain)
    assert figures(domain)[0] == 20
    for source in (asked, rivals_file):
        declare(source, "for:own")
    assert figures(domain)[0] == 20
    filter_imports(domain, False)
    assert figures(domain)[0] == 50


def test_undoing_the_querys_filter_leaves_a_rivals_file_filtered(domain, rivals_file):
    filter_imports(domain)
    rate(domain)
    filter_imports(domain, False)
    assert Selection(domain).count() == figures(domain)[0] == 30


@pytest.mark.parametrize("name", ["Acme reviews.csv", "export.csv"])
@pytest.mark.parametrize("worked_out_first", [True, False])
def test_filtering_the_imports_takes_no_brands_reviews_out(domain, name, worked_out_first):
    add(domain, reviews("Acme", 5), source=name)
    name_brands(domain, "Acme", "Brewo")
    add(domain, reviews("Brewo", 1), source="Brewo reviews.csv")
    add(domain, news("Acme is dreadful", range(10)) + news("Brewo is superb", range(10)), source="Acme and Brewo.csv")
    if worked_out_first:
        assert figures(domain) == (60, [50, 50], [50, 50])
    filter_imports(domain)
    assert figures(domain) == (50, [50, 50], [50, 50])


def test_a_day_that_only_a_rivals_file_covers_is_read_for_the_rival_alone(domain):
    key = name_brands(domain, "Acme", "Brewo")["Brewo"]
    add(domain, news("Acme is dreadful", range(10), 5), source="Acme 1.csv")
    add(domain, news("Acme is dreadful", [30]), source="Acme 2.csv")
    add(domain, news("Brewo is superb", range(31), 5), source="Brewo.csv")
    rate(domain)
    day = record(day=20).published.date()
    assert reach_of(Selection(domain)).is_blank(day)
    assert not reach_of(Selection(domain, brand=key)).is_blank(day)


def upload(domain, *brands, options=None):
    """Invented reviews, 15 of each brand. Acme's have five stars and the others' one, and some name Acme."""
    rows = [
        f"{brand},Acme,Ann {brand[::-1]}{n},2024-01-{n + 1:02},It boils {n}{'' if n % 5 else ' like an Acme'},{stars}"
        for brand, stars in ((brand, 5 if brand == "Acme" else 1) for brand in brands)
        for n in range(15)
    ]
    content = "\n".join(["brand,maker,author,published,text,rating", *rows]).encode()
    source = start_import(domain, BytesIO(content), "export.csv", options).source
    analyse(domain)
    return source


def stars(domain):
    """For each brand, how many articles have each label from their writer's stars."""
    rate(domain)
    given = Tone.objects.filter(origin="stars").values_list("brand", "label")
    return {one.name: Counter(label for key, label in given if key == one.key) for one in brands_of(domain)}


def test_a_brand_column_credits_each_row_whenever_its_brand_is_added(domain):
    name_brands(domain, "Acme")
    source = upload(domain, "Acme", "Brewo", "Cuppa")
    assert stars(domain) == {"Acme": {"positive": 15}}
    save_rival(domain, "Brewo", "Brewo")
    expected = {"Acme": {"positive": 15}, "Brewo": {"negative": 15}}
    assert (stars(domain), unclear_files(domain)) == (expected, [])
    assert figures(domain)[:2] == (21, [21, 15])  # Six reviews of the others name Acme.
    declare(source, "all-about:own")
    assert stars(domain) == {"Acme": {"positive": 15, "negative": 30}, "Brewo": {}}
    declare(source, "")
    assert stars(domain) == expected
    assert queries.draft_of(domain, "Acme", with_imports=True).leaving.count() == 0
    assert Selection(domain).count() == 21
    make_own_brand(domain.rivals.get())
    assert (stars(domain), Selection(domain).count()) == (expected, 15)


def test_reviews_whose_column_names_only_other_companies_are_asked_about(domain):
    name_brands(domain, "Acme")
    source = upload(domain, "Cuppa")
    assert (stars(domain), unclear_files(domain)) == ({"Acme": {}}, [source])


def test_credits_follow_another_reading_of_the_file_and_go_with_it(domain):
    name_brands(domain, "Acme", "Brewo")
    upload(domain, "Acme", "Brewo")
    source = upload(domain, "Acme", "Brewo", options=ReadOptions(columns=(("brand", "maker"),)))
    assert stars(domain) == {"Acme": {"positive": 15, "negative": 15}, "Brewo": {}}
    undo_import(source)
    analyse(domain)
    assert not RowBrand.objects.exists()
