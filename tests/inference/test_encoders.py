import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.errors import UserError
from socialminer.inference import static
from socialminer.inference.encoders import encode_sentences, load_encoders
from socialminer.inference.static import encode_words
from socialminer.mining.text.embedding import unit_rows
from socialminer.mining.topics.detect import find_topics
from socialminer.mining.topics.types import Document, TopicSettings
from tests.mining.topics.headlines import ALL, documents

TEXTS = ["doctors treat patients", "hospital nurses and medicine", "football league final", ""]


def test_like_texts_have_like_vectors():
    vectors = unit_rows(encode_words(TEXTS))
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)
    assert encode_words([]).shape == (0, 256)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(), min_size=1, max_size=4))
def test_a_vector_depends_on_its_own_text_alone(texts):
    assert (encode_words(texts)[-1] == encode_words(texts[-1:])[0]).all()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sets(st.text("abc", min_size=1, max_size=4), min_size=1), st.text("abc", max_size=6))
def test_the_longest_piece_is_taken(pieces, text):
    pieces = sorted(pieces)
    fitting = [row for row, piece in enumerate(pieces) if text.startswith(piece)]
    assert static._longest_prefix(pieces, text, 0) == max(fitting, default=None)


def test_telling_words_have_longer_vectors():
    the, said, earthquake = np.linalg.norm(encode_words(["the", "said", "Earthquake"]), axis=1)
    assert the < said < earthquake


@pytest.mark.parametrize(
    "words", ["guerre musique école", "Krieg Musik Schule", "война музыка школа", "战争 音乐 学校"]
)
def test_a_word_lies_nearest_to_its_translation(words):
    likeness = unit_rows(encode_words(words.split())) @ unit_rows(encode_words(["war", "music", "school"])).T
    assert likeness.argmax(axis=1).tolist() == [0, 1, 2]


def test_unrelated_chinese_texts_are_not_alike_for_being_chinese():
    shares, market, football = unit_rows(encode_words(["股票价格大幅下跌", "股市暴跌", "足球队赢得冠军"]))
    assert shares @ football < 0.2 < 0.4 < shares @ market


def test_a_script_that_the_model_lacks_is_grouped_by_shared_words():
    subjects, tails = ["ঢাকায় ভয়াবহ বন্যা", "ক্রিকেট দলের জয়"], ["খবর", "ছবি", "বিশ্লেষণ"]
    found = find_topics([Document(f"{a} {b}", language="bn") for a in subjects for b in tails], TopicSettings())
    assert sorted(sorted(topic.members) for topic in found) == [[0, 1, 2], [3, 4, 5]]


def test_a_sentence_model_is_never_passed_over_in_silence():
    with pytest.raises(ValueError, match="load_encoders"):
        find_topics(documents(ALL), TopicSettings(sentence_model="a/model"))


@pytest.mark.parametrize(
    ("files", "message"), [([], "needs both"), (["model.onnx", "tokenizer.json"], "could not be read")]
)
def test_a_folder_that_holds_no_model_is_refused(tmp_path, files, message):
    pytest.importorskip("onnxruntime")
    for name in files:
        (tmp_path / name).write_text("not a model")
    with pytest.raises(UserError, match=message):
        find_topics(documents(ALL), TopicSettings(), load_encoders(str(tmp_path)))


@pytest.mark.skipif(not os.environ.get("TEST_SENTENCE_MODEL"), reason="set TEST_SENTENCE_MODEL to a hub name or folder")
def test_a_sentence_model_finds_the_stories():
    model = os.environ["TEST_SENTENCE_MODEL"]
    vectors = unit_rows(encode_sentences(TEXTS, model))
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert not vectors[3].any()
    found = find_topics(documents(ALL), TopicSettings(sentence_model=model), load_encoders(model))
    assert [len(topic.members) for topic in found] == [6, 5, 4]
