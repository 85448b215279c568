import os

import numpy as np
import pytest

from socialminer.errors import UserError
from socialminer.mining.text.embedding import embed
from socialminer.mining.topics.detect import find_topics
from socialminer.mining.topics.types import TopicSettings
from tests.mining.topics.headlines import ALL, documents

TEXTS = ["doctors treat patients", "hospital nurses and medicine", "football league final", ""]


def test_like_texts_have_like_vectors():
    vectors = embed(TEXTS)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)
    assert embed([]).shape == (0, 256)


def test_a_vector_depends_on_its_own_text_alone():
    assert (embed(TEXTS)[1] == embed(TEXTS[1:2])[0]).all()


@pytest.mark.parametrize(
    ("files", "message"), [([], "needs both"), (["model.onnx", "tokenizer.json"], "could not be read")]
)
def test_a_folder_that_holds_no_model_is_refused(tmp_path, files, message):
    pytest.importorskip("onnxruntime")
    for name in files:
        (tmp_path / name).write_text("not a model")
    with pytest.raises(UserError, match=message):
        embed(TEXTS, str(tmp_path))


@pytest.mark.skipif(not os.environ.get("TEST_SENTENCE_MODEL"), reason="set TEST_SENTENCE_MODEL to a hub name or folder")
def test_a_sentence_model_finds_the_stories():
    model = os.environ["TEST_SENTENCE_MODEL"]
    vectors = embed(TEXTS, model)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert not vectors[3].any()
    assert [len(topic.members) for topic in find_topics(documents(ALL), TopicSettings(sentence_model=model))] == [
        6,
        5,
        4,
    ]
