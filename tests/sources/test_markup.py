import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.sources.markup import plain_text, text_and_links


@pytest.mark.parametrize(
    "text",
    ["a < b > c", "Vec<T> and Option<A>", "Why <div> soup is bad", "R&D ?a=1&copy=2", "two\n\n  lines", "I <3 it"],
)
def test_plain_text_is_untouched(text):
    assert plain_text(text) == text


def test_markup_becomes_paragraphs():
    page = "<style>p{}</style><h1>AT&amp;T</h1><p>one\n<b>two</b><br>three<script>alert(1)</script></p>"
    assert plain_text(page) == "AT&T\none two\nthree"


def test_entities_and_control_characters_go():
    assert plain_text("Caf&#233;\x00 &amp; bar&#0;") == "Café & bar\ufffd"


def test_deep_nesting_loses_no_text():
    assert plain_text("<div>" * 5000 + "deep</div>after") == "deep\nafter"


def test_links_are_absolute_unique_and_safe():
    page = (
        '<a href="/b">https://a.example/shorte</a> <a href="javascript:x()">x</a> <a href="#n">1</a> '
        '<a href="/b">again</a> (see https://c.example/Pump_(heat)). https://cut.example/of…'
    )
    assert text_and_links(page, "https://a.example/a")[1] == ("https://a.example/b", "https://c.example/Pump_(heat)")


def test_relative_links_need_a_base():
    assert text_and_links('<a href="notes.html">a</a> <a href="//b.example/x">b</a>')[1] == ("https://b.example/x",)


FRAGMENTS = ["<p>", "</p>", "<a href='", "'>", "http://", "a.example", "[", ")", "&#xD800;", "&#0;", "<!--", "\x00"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(st.characters(), max_size=4)).map("".join))
def test_any_input_gives_storable_text_and_web_links(soup):
    text, links = text_and_links(soup)
    assert b"\x00" not in text.encode()
    assert all(link.lower().startswith(("http://", "https://")) for link in links)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P", "S"])))
def test_escaped_text_comes_back(text):
    assert plain_text(f"<p>{html.escape(text)}</p>") == text
