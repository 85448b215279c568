from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder, parse_date, possible_orders, time_zone
from socialminer.sources.locales import country_name, language_code

MOMENT = datetime(2026, 3, 4, 20, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04T21:15:00+01:00",
        "2026-03-04 15:15:00 EST",
        "2026-03-04 8:15 p.m.",
        "20260304T201500Z",
        "20260304201500",
        "1772655300",
        "1772655300000",
        "46085.84375",
        "Wed, 04 Mar 2026 23:15:00 GMT+3",
        "Wed Mar 04 20:15:00 +0000 2026",
        "Wed Mar 04 2026 21:15:00 GMT+0100 (Central European Standard Time)",
        "04-Mar-2026 08:15PM",
        "March 4th, 2026 at 3:15 pm ET",
        "4. März 2026, 20:15 Uhr",
        "mar, 4 de marzo de 2026 20:15",
        "4 mars 2026 à 20h15",
        "2026年3月4日 20:15",
        "2026-03-04 21:15 Europe/Berlin",
        "1772655300000000",
        "2026-03-04 20.15",
        "2026-03-04T20.15.00",
        "4 March 2026 8.15pm",
        "8.15 pm, 4 March 2026",
        "4. marts 2026 kl. 20.15",
        "2026. 3. 4 오후 8:15:00",
        "2026/3/4 下午8:15",
        "2026年3月4日 午後8時15分",
        "2026년 3월 4일 20시 15분",
        "2026/03/04 10:15:00 μ.μ. EET",
        "2026/03/05 3:15:00 SA GMT+7",
        "4 марта 2026 г., 20:15",
        "4 marca 2026, 20:15",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_date(text) == MOMENT


@pytest.mark.parametrize(
    "text",
    [
        "",
        "5",
        "2026",
        "March 2026",
        "4 March",
        "08:15",
        "2026-02-30",
        "yesterday",
        "5 days 12 hours ago",
        "1970-01-01T00:00:00Z",
        "0001-01-01",
    ],
)
def test_what_states_no_day_is_no_date(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["14.03.26", "Sat 14.03.26", "14. 03.26", "2026. 3.14", "14.03.2026."])
def test_a_day_with_dots_holds_no_time(text):
    assert parse_date(text) == date(2026, 3, 14)


def test_half_past_twelve_in_the_morning():
    assert parse_date("2026. 3. 15 오전 12:30:00") == datetime(2026, 3, 15, 0, 30, tzinfo=UTC)


def test_a_day_stays_a_day_in_every_zone():
    assert parse_date("4 March 2026", ZoneInfo("Pacific/Auckland")) == date(2026, 3, 4)


def test_the_zone_applies_only_where_none_is_stated():
    berlin = ZoneInfo("Europe/Berlin")
    assert parse_date("2026-03-04 21:15", berlin) == parse_date("2026-03-04 20:15Z", berlin) == MOMENT


def test_a_shared_abbreviation_is_settled_by_the_zone_or_leaves_the_day():
    assert parse_date("2026-03-05 01:45 IST", ZoneInfo("Asia/Kolkata")) == MOMENT
    assert parse_date("2026-03-05 01:45 IST") == date(2026, 3, 5)


def test_an_ambiguous_day_is_never_guessed():
    assert parse_date("03/04/2026") is None
    assert parse_date("03/04/2026", order=DateOrder.DAY_FIRST) == date(2026, 4, 3)
    assert parse_date("2026-03-04", order=DateOrder.DAY_FIRST) == date(2026, 3, 4)
    assert [len(possible_orders(day)) for day in ("03/04/26", "13/04/26", "04/04/26", "2026-03-04")] == [2, 1, 0, 0]


@pytest.mark.parametrize("name", ["Mars/Olympus", "../x", "Europe", "+99"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(UserError, match="no time zone"):
        time_zone(name)


FORMS = {
    "%d/%m/%Y %H:%M": DateOrder.DAY_FIRST,
    "%d.%m.%y %H:%M:%S": DateOrder.DAY_FIRST,
    "%m/%d/%Y %I:%M %p": DateOrder.MONTH_FIRST,
    "%y/%m/%d %H:%M": DateOrder.YEAR_FIRST,
    "%A, %B %d, %Y %I:%M%p": None,
    "%d-%b-%y %H:%M": None,
    "%d.%m.%Y %H.%M": DateOrder.DAY_FIRST,
    "%a %d.%m.%y, %H.%M.%S": DateOrder.DAY_FIRST,
    "%d %B %Y %I.%M%p": None,
}


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime(1971, 1, 1), datetime(2068, 1, 1)), st.sampled_from(list(FORMS)))
def test_a_written_moment_is_read_back(moment, form):
    moment = moment.replace(second=0, microsecond=0, tzinfo=UTC)
    assert parse_date(moment.strftime(form), order=FORMS[form]) == moment


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789:/-+. TZapmMarGU²", max_size=30))
def test_any_text_is_a_plausible_date_or_none(text):
    value = parse_date(text)
    assert value is None or 1900 <= value.year <= 2100


def test_vendors_share_one_spelling_of_languages_and_countries():
    assert [language_code(name) for name in ("English", "en-GB", "eng", "Chinese (simpl.)", "und")] == [
        *["en"] * 3,
        "zh",
        "",
    ]
    assert [country_name(name) for name in ("gb", "UK", "DE", "Unknown")] == [*["United Kingdom"] * 2, "Germany", ""]
