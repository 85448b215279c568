import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.query.tokens import forms, offsets, tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Café STRASSE Straße Ørsted İstanbul", "cafe strasse strasse orsted istanbul"),
        ("C++11, C#; AT&T's Barnes&Noble", "c++ 11 c# at&t s barnes noble"),
        ("#Xbox™ @xbox_support $AAPL $499 Disney+", "xbox xbox_support aapl 499 disney"),
        ("_stress_ ＸＢＯＸ co\u00adoperate", "stress xbox cooperate"),
        ("小米Note手机", "小 米 note 手 机"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("nul\x00byte\ud800", "nul byte"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


def test_decomposed_text_gives_the_same_tokens():
    text = "Zoë がんばる 삼성 Việt"
    assert tokens(unicodedata.normalize("NFD", text)) == tokens(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("aBß#@+&_$ 1éΣか\u3099ᄀ\u1161ㄱㅏｶﾞ\u0301\u200d👍-"))
def test_tokens_forms_and_offsets_line_up(text):
    places = offsets(text)
    assert len(tokens(text)) == len(forms(text)) == len(places)
    assert all(0 <= start < end <= len(text) for start, end in places)
