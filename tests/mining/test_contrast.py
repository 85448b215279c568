from itertools import product

from socialminer.inference.static import encode_words
from socialminer.mining.contrast import distinctive_terms
from socialminer.mining.outliers import outlier_terms

ORDINARY = [f"Kettle {verb} in shop {number}" for number in range(40) for verb in ("sold", "reviewed")]


def test_a_pair_of_words_stands_for_its_parts():
    burst = [f"Kettle safety recall {number}" for number in range(6)] + ["Safety recalls grow"] + ORDINARY[:20]
    (term,) = distinctive_terms(burst, ORDINARY, ignore=["kettles"])
    assert (term.label, term.query) == ("safety recall", '("safety recall" OR "safety recalls")')


def test_copies_of_one_text_make_no_term():
    assert distinctive_terms(["Factory fire"] * 30 + ORDINARY[:20], ORDINARY) == []


def test_nothing_stands_out_without_a_baseline():
    assert distinctive_terms(ORDINARY, []) == []


def test_another_sense_of_a_name_is_found():
    cars = product(
        ["sedan", "coupe", "SUV", "roadster", "engine", "dealer"],
        ["price", "review", "test drive", "sales", "recall", "lease"],
    )
    cats = [
        f"Jaguar {doing} in the rainforest" for doing in ("hunts", "sleeps", "seen with cubs", "stalks prey", "swims")
    ]
    found = outlier_terms([f"Jaguar car {a} {b}" for a, b in cars] + cats, "en", ["jaguar"], 3, encode_words)
    assert [term.label for term in found] == ["rainforest"]
