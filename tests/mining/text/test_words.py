import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.text.language import detect_languages
from socialminer.mining.text.words import all_words, content_words


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("AT&T's update to 4.4.2 is in C++", "en", ["at&t", "update", "4.4.2", "c++"]),
        ("Tell us about U.S. AI at https://example.org/a-b", "", ["tell", "us", "ai"]),
        ("WHO says who is ill", "en", ["who", "ill"]),
        ("L'économie d’Abidjan et les ports", "fr", ["économie", "abidjan", "ports"]),
        ("索尼发布PS3的电影", "zh", ["索尼", "发布", "ps3", "电影"]),
        ("東京でカメラを発売", "ja", ["東京", "カメラ", "発売"]),
        ("भारत की राजधानी", "hi", ["भारत", "राजधानी"]),
    ],
)
def test_content_words(text, language, words):
    assert [word.lower for word in content_words(text, language)] == words


@pytest.mark.parametrize(
    ("text", "language"),
    [("Recalls recalled", "en"), ("élections election", "fr"), ("Häuser Haus", "de"), ("ＰＳ３ ps3", "zh")],
)
def test_variants_share_a_stem(text, language):
    first, second = content_words(text, language)
    assert first.stem == second.stem


@given(st.text("abCF12 .,'&+#_-", max_size=25))
@settings(derandomize=True)
def test_ascii_text_is_split_as_any_other(text):
    assert all_words(f"{text} é")[:-1] == all_words(text)


def test_languages_are_told_from_one_title_or_left_open():
    titles = {
        "Samsung Galaxy Owners Are Still Waiting For An Update": "en",
        "La grève des cheminots paralyse les trains": "fr",
        "Die Bahn streicht wegen des Streiks viele Züge": "de",
        "La huelga de los ferroviarios paraliza los trenes": "es",
        "台风今晨登陆广东": "zh",
        "東京でカメラを発売": "ja",
        "Tesla Model 3": "",
        "https://example.org/the/and/with": "",
        "": "",
    }
    assert detect_languages(list(titles)) == list(titles.values())
