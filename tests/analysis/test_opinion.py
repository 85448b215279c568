from datetime import date

import pytest
from django.utils import timezone

from socialminer.analysis.tone import corrections, tallies, trust
from socialminer.analysis.tone.models import Judgement, Rater, Rating
from socialminer.analysis.tone.voices import voices
from socialminer.corpus.brands import OWN, brands_of, remove_rival, save_rival
from socialminer.corpus.domains import set_query
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.select import export
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from tests.brand_examples import rate
from tests.factories import add, record
from tests.fakes.classifier import save_classifier

THINGS = ["lid", "handle", "spout", "filter", "base", "cable", "switch", "box", "manual", "lamp"]
FORMS = ["Limescale on the {}", "The {} has limescale", "More limescale around the {} this week"]
LIMESCALE = [form.format(thing) for form in FORMS for thing in THINGS]


def english(title, day=0, **fields):
    return record(title, day, **{"language": "en", **fields})


def shown(domain):
    return {row["title"]: row["sentiment"] for row in export.rows(Selection(domain))}


def labels(domain):
    rate(domain)
    return shown(domain)


def ids(domain, *titles):
    return list(domain.articles.filter(title__in=titles).values_list("pk", flat=True))


def test_the_analyst_outranks_the_vendor_who_outranks_the_rater(domain):
    rows = [english("I love it"), english("I adore it", sentiment="neutral"), english("Superb", sentiment="neutral")]
    add(domain, rows)
    corrections.judge(domain, OWN, ids(domain, "Superb"), "negative")
    assert shown(domain)["Superb"] == "negative"
    assert labels(domain) == {"I love it": "positive", "I adore it": "neutral", "Superb": "negative"}
    assert trust.rating_note(Selection(domain)).endswith(
        "1 by a vendor; 1 by an analyst. Accuracy is not checked in this domain."
    )
    corrections.withdraw(domain, OWN, ids(domain, "Superb"))
    assert shown(domain)["Superb"] == "neutral"


def test_another_language_is_not_rated_unless_a_vendor_did(domain):
    add(domain, [record("Le couvercle de cette bouilloire est vraiment nul"), record("很差", sentiment="negative")])
    assert sorted(labels(domain).values()) == ["", "negative"]


def test_one_article_can_praise_one_brand_and_fault_another(domain):
    set_query(domain, "Acme")
    rows = [english("Acme is superb and I love it, but Brewo is dreadful rubbish"), english("I love Brewo")]
    add(domain, rows, filtered=True)
    rate(domain)
    rival = save_rival(domain, "Brewo", "Brewo")
    assert list(labels(domain).values()).count("positive") == 1
    towards_rival = tallies.tally(Selection(domain, brand=str(rival.pk)))
    assert dict(towards_rival.counts) == {"positive": 1, "negative": 1}
    assert all(part.count == part.selection.count() for part in towards_rival.parts)
    remove_rival(rival)
    rate(domain)
    assert set(Rating.objects.values_list("brand", flat=True)) == {OWN}


def test_learning_changes_old_months_and_new_alike(domain):
    old, new = (f"The {thing} has limescale" for thing in ("jug", "pot"))
    background = [english(f"The {thing} ships in May") for thing in THINGS]
    add(domain, [*map(english, [old, *LIMESCALE]), *background, english(new, published=timezone.now())])
    assert [labels(domain)[title] for title in (old, new)] == ["neutral", "neutral"]
    corrections.judge(domain, OWN, ids(domain, *LIMESCALE), "negative")
    assert [labels(domain)[title] for title in (old, new)] == ["negative", "negative"]
    assert "the built-in rater, taught by 30 judgements" in trust.rating_note(Selection(domain))
    corrections.withdraw(domain, OWN, ids(domain, *LIMESCALE))
    assert labels(domain)[old] == "neutral"


def test_the_rater_unlearns_judgements_that_went_with_their_file(domain):
    add(domain, [english("The jug has limescale"), *(english(f"The {thing} ships in May") for thing in THINGS)])
    taught = add(domain, map(english, LIMESCALE), source="taught.csv").source
    corrections.judge(domain, OWN, ids(domain, *LIMESCALE), "negative")
    assert labels(domain)["The jug has limescale"] == "negative"
    remove_source(taught, keep_work=False)
    assert labels(domain)["The jug has limescale"] == "neutral"


def test_the_rater_keeps_no_words_of_articles_that_are_deleted(domain):
    add(domain, map(english, LIMESCALE))
    corrections.judge(domain, OWN, ids(domain, *LIMESCALE), "negative")
    rate(domain)
    corrections.forget_lessons(domain, [])
    assert "limescale" in Rater.objects.get().words
    corrections.forget_lessons(domain, ids(domain, *LIMESCALE))
    assert not Rater.objects.exists()


def test_a_correction_follows_an_article_that_is_merged(domain):
    add(domain, [english("Superb", url="https://a.example/1"), english("Superb!", vendor_id="v:1")])
    corrections.judge(domain, OWN, ids(domain, "Superb!"), "negative")
    add(domain, [english("Superb", url="https://a.example/1", vendor_id="v:1")], source="both.csv")
    assert list(labels(domain).values()) == ["negative"]


def test_charts_learn_where_a_vendors_labels_end(domain):
    add(domain, [english(f"Kettle {day}", day, sentiment="neutral" if day < 2 else "") for day in range(4)])
    rate(domain)
    bars = [Period(day, day) for day in Selection(domain).daily_counts()]
    assert trust.rater_changes(Selection(domain), bars, [1] * 4) == [
        (date(2024, 1, 4), "From here, most labels are no longer a vendor’s.")
    ]


def test_accuracy_comes_only_from_a_large_enough_random_sample(domain):
    add(domain, [english(f"I love kettle {number}") for number in range(80)])
    rate(domain)
    own = brands_of(domain)[0]
    sample = trust.draw_sample(domain, own, 40)
    assert sample == trust.draw_sample(domain, own, 40)
    corrections.judge(domain, OWN, domain.articles.exclude(pk__in=sample).values_list("pk", flat=True), "positive")
    corrections.judge(domain, OWN, sample[:10], "negative", sampled=True)
    assert trust.accuracy(domain, own).share is None
    corrections.judge(domain, OWN, sample[10:], "positive", sampled=True)
    assert str(trust.accuracy(domain, own)).startswith("In a random sample of 40, 75% matched")
    assert trust.accuracy(domain, own).interval == pytest.approx((0.598, 0.858), abs=0.001)
    assert not set(trust.draw_sample(domain, own, 80)) & set(sample)
    assert Judgement.objects.count() == 80


def test_terms_and_quotes_say_what_the_complaint_is_about(domain):
    complaints = [english(f"Awful leaking valve, and a terrible {thing}") for thing in THINGS]
    add(domain, [*complaints, *(english(f"The {thing} ships in May") for thing in THINGS), english("I love it")])
    rate(domain)
    praise, complaint = voices(Selection(domain))
    assert [quote.text for quote in praise.quotes] == ["I love it"]
    assert len(complaint.quotes) == 1
    assert [(term.count, term.selection.count()) for term in complaint.terms] == [(10, 10)]


def test_an_onnx_classifier_rates_the_languages_that_it_knows(domain, tmp_path):
    pytest.importorskip("onnxruntime")
    add(domain, [record("Sehr gut", language="de"), record("Très bien", language="fr")])
    rate(domain)
    corrections.choose_rater(domain, save_classifier(tmp_path, {"negative": "mies", "positive": "gut"}), "de")
    assert labels(domain) == {"Sehr gut": "positive", "Très bien": ""}
