"""Dates as feeds, services and spreadsheets write them.

Nothing is filled in from the clock or guessed: text that does not state a year, a month and a day is no date.
"""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from enum import StrEnum
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from socialminer.errors import UserError


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


# English, German, French, Spanish, Italian, Portuguese and Dutch, then Polish, Russian, Turkish, Nordic and Indonesian.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari stycznia января ocak",
    "february februar février fevrier febrero febbraio fevereiro februari lutego февраля şubat",
    "march märz maerz mrz mars marzo março maart mrt marca марта mart marts maret",
    "april avril abril aprile kwietnia апреля nisan",
    "may mai mayo maggio maio mei maja мая май mayıs",
    "june juni juin junio giugno junho czerwca июня haziran",
    "july juli juillet julio luglio julho lipca июля temmuz",
    "august août aout agosto augustus sierpnia августа ağustos augusti agustus",
    "september septembre septiembre settembre setembro września сентября eylül",
    "october oktober octobre octubre ottobre outubro października октября ekim",
    "november novembre noviembre novembro listopada ноября kasım",
    "december dezember décembre decembre diciembre dicembre dezembro grudnia декабря aralık desember",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] not in ("jui", "des", "list")  # Two months, and two common words.
}
_ZONE_HOURS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "MSK": 3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "HST": -10,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8,
}  # fmt: skip
_ZONE_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}

_MAX_LENGTH = 100
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:|[0-9]{8}T")
_NUMBER = re.compile(r"([0-9]+)(?:[.,]([0-9]+))?")
_CLOCK = re.compile(
    r"(?<![0-9:])(?P<hour>[0-9]{1,2})(?:[:h](?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:\.(?P<fraction>[0-9]+))?)?"
    r"|(?=\s?[ap]\.?m\b))"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?|uhr\b)?"
    r"\s*(?:(?:gmt|utc)?\s?(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?(?![0-9])"
    r"|\(?(?P<zone>[a-z]+/[a-z_/]+|[a-z]{1,5})\b)?",
    re.IGNORECASE,
)
_CLOCK_WITH_UNITS = re.compile(r"([0-9]{1,2})[時时点시]\s?([0-9]{1,2})[分분](?:\s?([0-9]{1,2})[秒초])?")
# 23.35 is a time only after a whole day, or before AM or PM.
_CLOCK_WITH_DOTS = re.compile(
    r"(?:(?P<day>[0-9][^0-9]+[0-9]{2,4}(?:[^0-9.][^0-9]*)?[\sT])|(?<![0-9.])(?=[0-9.]+\s?[ap]\.?m\b))"
    r"(?P<clock>[0-9]{1,2}(?:\.[0-5][0-9]){1,2})(?![0-9]|\.[0-9])",
    re.IGNORECASE,
)
_HALVES = {
    word: half
    for half, words in {"AM": "오전 上午 凌晨 午前 π.μ. ص ÖÖ SA", "PM": "오후 下午 晚上 午後 μ.μ. م ÖS CH"}.items()
    for word in words.split()
}
_HALF = re.compile(
    r"(?:({0})\s?)?([0-9]{{1,2}}(?::[0-9]{{2}}){{1,2}})(?:\s?({0})(?!\w))?".format("|".join(map(re.escape, _HALVES)))
)
_NUMERIC_DAY = re.compile(
    r"(?<![0-9])([0-9]{1,4})(?:\.\s?|[-/年년]\s?)([0-9]{1,2})(?:\.\s?|[-/月월]\s?)([0-9]{1,4})(?![0-9])"
)
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"[0-9]+")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001


def time_zone(name: str) -> tzinfo:
    """The zone called `name`: "Europe/Berlin", or a fixed offset such as "+02:00"."""
    try:
        return datetime.strptime(name, "%z").tzinfo or UTC if name[:1] in "+-" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"“{name}” is no time zone: use a name such as Europe/Berlin, or +02:00.") from None


def parse_date(text: str, zone: tzinfo = UTC, order: DateOrder | None = None) -> datetime | date | None:
    """A moment in UTC, a calendar day where `text` states no time, or None.

    `zone` applies to a time that states none. Without an `order`, a day such as 03/04/2026 is None.
    """
    text = text.strip()
    try:
        value = _parse(text, zone, order) if 0 < len(text) <= _MAX_LENGTH else None
        if value is None or not 1900 < value.year < 2100:
            return None
        if isinstance(value, datetime) and value.tzinfo is not UTC:
            value = (value if value.tzinfo else value.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    # Programs write the start of the Unix epoch when they have no date.
    return None if value.year == 1970 and (value.month, value.day) == (1, 1) else value


def as_written(text: str, order: DateOrder | None = None) -> datetime | date | None:
    """The day and the time on the writer's clock. The time is naive unless `text` states its zone."""
    return _parse(text.strip(), None, order) if parse_date(text, order=order) else None


def possible_orders(text: str) -> tuple[DateOrder, ...]:
    """The orders in which `text` is a real day, if the order matters to it at all."""
    if len(text) > _MAX_LENGTH or text[:4].isdigit() or not (match := _NUMERIC_DAY.search(text)):
        return ()
    if len(match[1]) > 2 or int(match[1]) == int(match[2]):
        return ()
    orders = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)
    return tuple(order for order in orders if parse_date(match[0], order=order))


def _parse(text: str, zone: tzinfo | None, order: DateOrder | None) -> datetime | date | None:
    if _ISO.match(text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass  # A zone's name or AM/PM follows.
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], number[2] or "")
    text = _with_usual_clock(text)
    clock = _CLOCK.search(text)
    if not clock:
        return _day(text, order)
    zone_name = clock["zone"] or ""
    if zone_name.lower() in _MONTHS or not (
        zone_name.isupper() or "/" in zone_name or zone_name.upper() in _ZONE_HOURS
    ):
        zone_name = ""
    day = _day(f"{text[: clock.start()]} {clock['zone'] or ''} {text[clock.end() :]}", order)
    if day is None:
        return None
    moment = datetime.combine(day, _time(clock))
    if not (clock["sign"] or zone_name):
        return moment
    stated = _offset(clock) if clock["sign"] else _named_zone(zone_name, moment, zone)
    return moment.replace(tzinfo=stated) if stated else day  # An unknown zone leaves only the day certain.


def _with_usual_clock(text: str) -> str:
    """`text` with colons in its time of day, and AM or PM behind it."""

    def in_english(match: re.Match[str]) -> str:
        half = match[1] or match[3]
        return f" {match[2]} {_HALVES[half]}" if half else match[0]

    if ":" not in text:
        text = _CLOCK_WITH_DOTS.sub(lambda match: f"{match['day'] or ''}{match['clock'].replace('.', ':')}", text)
        text = _CLOCK_WITH_UNITS.sub(lambda match: f"{match[1]}:{match[2]:0>2}:{match[3] or 0:0>2}", text)
    return _HALF.sub(in_english, text)


def _from_number(digits: str, fraction: str) -> datetime | date | None:
    match len(digits):
        case 5:
            moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(f"{digits}.{fraction}") * 86400))
            return None if moment.year < 1990 else moment if fraction else moment.date()
        case 8:
            return date.fromisoformat(digits)
        case 12 | 14 if digits.startswith(("19", "20")):
            return datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}")
        case 9 | 10:
            return datetime.fromtimestamp(int(digits), UTC)
        case 12 | 13:
            return datetime.fromtimestamp(int(digits) // 1000, UTC)
        case 16:
            return datetime.fromtimestamp(int(digits) // 1_000_000, UTC)
    return None


def _day(text: str, order: DateOrder | None) -> date | None:
    if match := _NUMERIC_DAY.search(text):
        first, second, third = match.groups()
        if len(first) == 4 or (order is DateOrder.YEAR_FIRST and len(third) <= 2):
            return date(_year(first), int(second), int(third))
        if order is None and int(first) != int(second) and max(int(first), int(second)) <= 12:
            return None
        if order is DateOrder.MONTH_FIRST or (order is None and int(second) > 12):
            first, second = second, first
        return date(_year(third), int(second), int(first))
    # The last such word, since a weekday comes first and the Spanish Tuesday is "mar".
    months = [_MONTHS[word] for word in _WORD.findall(text.lower()) if word in _MONTHS]
    numbers = _DIGITS.findall(text)
    if not months or len(numbers) != 2 or text.rstrip().endswith("ago"):  # The Spanish August never comes last.
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return date(_year(year), months[-1], int(day))


def _year(digits: str) -> int:
    year = int(digits)
    return year + (2000 if year < 69 else 1900) if len(digits) == 2 else year


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"] or 0), min(int(clock["second"] or 0), 59), microsecond)


def _offset(clock: re.Match[str]) -> tzinfo:
    offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return timezone(-offset if clock["sign"] == "-" else offset)


def _named_zone(name: str, moment: datetime, default: tzinfo | None) -> tzinfo | None:
    # The analyst's zone settles an abbreviation that several regions use, such as CST or IST.
    if default and default.tzname(moment) == name:
        return default
    if name.upper() in _ZONE_HOURS:
        return timezone(timedelta(hours=_ZONE_HOURS[name.upper()]))
    try:
        return time_zone(_ZONE_REGIONS.get(name, name))
    except UserError:
        return None
