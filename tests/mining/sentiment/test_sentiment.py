import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.errors import UserError
from socialminer.inference.classifier import classify
from socialminer.inference.static import encode_words
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import learn, probabilities
from socialminer.mining.sentiment.passages import passage_about, without_name
from tests.fakes.classifier import save_classifier

THINGS = ["kettle", "lid", "handle", "spout", "filter", "base", "cable", "switch", "box", "manual"]


def labels(texts, learned=None):
    return [LABELS[index] for index in probabilities(texts, encode_words, learned).argmax(axis=1)]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Lovely kettle, I am delighted with it", "positive"),
        ("This kettle is good", "positive"),
        ("This kettle is not good", "negative"),
        ("Looked nice, but it is flimsy and it broke", "negative"),
        ("Kettle maker recalls faulty lids", "negative"),
        ("#WorstKettleEver 😡", "negative"),
        ("Kettle maker to publish results on Tuesday", "neutral"),
        ("Free share offer for energy customers opens today", "neutral"),
    ],
)
def test_the_untaught_rater(text, label):
    assert labels([text]) == [label]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["not", "but", "good", "bad", "!", "", "🙂", "中"])).map(" ".join), max_size=4)
)
def test_a_rating_depends_on_its_own_passage_alone(passages):
    together = probabilities(passages, encode_words)
    assert together.sum(axis=1) == pytest.approx(np.ones(len(passages)), abs=1e-5)
    for passage, row in zip(passages, together, strict=True):
        assert probabilities([passage], encode_words)[0] == pytest.approx(row, abs=1e-4)


def test_corrections_teach_a_domain_its_own_words_and_spoil_nothing_else():
    forms = ["Limescale on the {}", "The {} has limescale", "More limescale around the {} this week"]
    corrected = [form.format(thing) for form in forms for thing in THINGS]
    background = [form.format(thing) for form in ("The {} ships in May", "Love the {}", "Awful {}") for thing in THINGS]
    unseen = ["Limescale inside the jug", "The jug ships in June", "I love this jug"]
    assert labels(unseen) == ["neutral", "neutral", "positive"]
    learned, _ = learn(corrected, [LABELS.index("negative")] * len(corrected), background, encode_words)
    assert labels(unseen, learned) == ["negative", "neutral", "positive"]


def test_held_out_labels_do_not_know_their_own_answers():
    texts = [f"The {one} and the {other}" for one in THINGS for other in THINGS if one < other]
    noise = np.random.default_rng(0).integers(0, 3, len(texts))
    _, held_out = learn(texts, noise, [], encode_words)
    noise[0] = (noise[0] + 1) % 3
    assert learn(texts, noise, [], encode_words)[1][0] == held_out[0]


@pytest.mark.parametrize(
    ("passage", "language", "judged"),
    [
        ("Awful", "en", True),
        ("Awful lid", "", True),
        ("Affreux", "fr", False),
        ("Sehr schlecht", "", False),
        ("Pessimo", "", False),
        ("很差", "", False),
    ],
)
def test_only_known_languages_are_judged(passage, language, judged):
    assert can_judge(passage, language, ["en"]) is judged


def about(name, title, text=""):
    other = {"Acme": "Brewo", "Brewo": "Acme"}[name]
    return passage_about(title, text, lambda part: name in part, lambda part: other in part)


def test_each_brand_gets_its_own_clause_and_sentences():
    title, text = (
        "Acme is superb but Brewo is dreadful",
        "We tried Brewo first. It leaked. Rain fell. Acme Inc. did not.",
    )
    assert about("Acme", title, text) == "Acme is superb\nAcme Inc. did not."
    assert about("Brewo", title, text) == "but Brewo is dreadful\nWe tried Brewo first.\nIt leaked."


def test_a_long_article_is_judged_where_it_names_the_brand_or_else_by_its_opening():
    text = "A terrible war goes on. " * 30
    assert about("Acme", "News", f"{text}Acme is lovely.") == "Acme is lovely."
    assert about("Acme", "News", text).startswith("News\nA terrible war")
    assert about("Acme", "Brewo is dreadful") == ""


def test_a_review_under_the_brands_name_and_a_short_post_are_read_on():
    assert (
        about("Acme", "Acme kettle", "Total rubbish. Leaks. I live in Hull.") == "Acme kettle\nTotal rubbish.\nLeaks."
    )
    assert about("Acme", "Bought an…", "Bought an Acme. Total rubbish.") == "Bought an Acme. Total rubbish."
    assert about("Acme", "My week", "Awful weather. Acme is lovely.") == "Acme is lovely."


def test_a_name_is_no_opinion():
    assert labels([without_name("Best Buy's Perfect Gift opens at nine", "Best Buy's Perfect Gift")]) == ["neutral"]


@pytest.mark.parametrize(
    ("own_labels", "expected"),
    [
        ({"Positive": "gut", "Negative": "mies", "Neutral": "so"}, ["positive", "negative", "neutral"]),
        ({"1 star": "mies", "3 stars": "so", "5 stars": "gut"}, ["positive", "negative", "neutral"]),
        ({"NEGATIVE": "mies", "POSITIVE": "gut"}, ["positive", "negative", "neutral"]),
    ],
)
def test_an_onnx_classifier_is_read_by_its_own_labels(tmp_path, own_labels, expected):
    pytest.importorskip("onnxruntime")
    found = classify(["sehr gut", "mies", "na ja so"], save_classifier(tmp_path, own_labels))
    assert [LABELS[index] for index in found.argmax(axis=1)] == expected


def test_a_classifier_with_nameless_labels_is_refused(tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(UserError, match="must call its labels"):
        classify(["gut"], save_classifier(tmp_path, {"LABEL_0": "mies", "LABEL_1": "gut"}))
