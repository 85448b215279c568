import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.text.titles import bare_title, copy_key, tidy_title

TITLE = "Brewmatic recalls kettles over fire risk"


@pytest.mark.parametrize(
    ("spaced", "tidy"),
    [
        ("Index tops 50 , 000 , up 1 . 5 %", "Index tops 50,000, up 1.5%"),
        ("Brewmatic ( BRW ) : a long - term buy ?", "Brewmatic (BRW): a long-term buy?"),
        ("U . S . rules hit S & P firms", "U.S. rules hit S&P firms"),
        ("Sales fell in 2025 . 3 reasons why", "Sales fell in 2025. 3 reasons why"),
        ("Kettles , again - Kitchen Weekly", "Kettles, again - Kitchen Weekly"),
    ],
)
def test_spaces_round_punctuation_are_closed(spaced, tidy):
    assert tidy_title(spaced) == tidy


@pytest.mark.parametrize(
    "title",
    [
        "Kettles - how to choose one",
        "Grève : que faut-il savoir ?",
        "Why we left .NET (and came back) :-)",
        "And then ... nothing",
        "Smith & Sons sell 3.5% stake",
    ],
)
def test_a_normal_title_is_left_alone(title):
    assert tidy_title(title) == title


@given(st.text("ab1U ,.:?()-%&", max_size=30))
@settings(derandomize=True)
def test_tidying_removes_nothing_but_spaces(title):
    assert tidy_title(title).replace(" ", "") == title.replace(" ", "")


@pytest.mark.parametrize(
    ("copy", "outlet"),
    [
        (f"{TITLE} | Kitchen Weekly | Home", ""),
        (f"{TITLE} - Harbour Courier", "harbourcourier.com"),
        (f"{TITLE} – The Port Gazette", "example.org"),
        (f"MarketWire - {TITLE}", "news.marketwire.com"),
        (f"UPDATE 2-{TITLE}", ""),
        (f"BREAKING: {TITLE.upper()}!", ""),
        (f"{TITLE} [video]", ""),
    ],
)
def test_copies_share_a_key(copy, outlet):
    assert copy_key(copy, outlet) == copy_key(TITLE, "Wire") != ""


@pytest.mark.parametrize("ending", ["part 2", "February 26th", "and toasters too"])
def test_an_ending_that_names_no_outlet_is_kept(ending):
    assert bare_title(f"{TITLE} - {ending}", "Kitchen Weekly") == f"{TITLE} - {ending}"


@pytest.mark.parametrize("title", ["", "Weekly update", "Hello world | Kitchen Weekly", "今日新闻"])
def test_a_short_title_has_no_key(title):
    assert copy_key(title, "Kitchen Weekly") == ""


def test_a_title_without_spaces_can_have_a_key():
    assert copy_key("台风今晨登陆广东沿海", "") == copy_key("快讯：台风今晨登陆广东沿海(图)", "") != ""
