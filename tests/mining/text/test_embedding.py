import numpy as np
import pytest

from socialminer.errors import UserError
from socialminer.mining.text.embedding import embed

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
