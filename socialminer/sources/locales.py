"""One spelling for each language and country, so that the files of several vendors share their filters."""

import re
from functools import cache, lru_cache
from importlib.resources import files

_LANGUAGE_NAMES = """
af afrikaans, sq albanian, am amharic, ar arabic ara, hy armenian, az azerbaijani, eu basque, bn bengali,
bs bosnian, bg bulgarian, ca catalan, zh chinese zho chi, hr croatian, cs czech ces, da danish dan,
nl dutch nld nederlands, en english eng englisch, et estonian, fi finnish fin, fr french fra fre français,
gl galician, ka georgian, de german deu ger deutsch, el greek ell, gu gujarati, ha hausa, he hebrew heb iw,
hi hindi hin, hu hungarian hun, is icelandic, id indonesian ind in, ga irish, it italian ita italiano,
ja japanese jpn, kn kannada, kk kazakh, ko korean kor, lv latvian, lt lithuanian, mk macedonian, ms malay,
ml malayalam, mr marathi, mn mongolian, ne nepali, no norwegian nor nb nn, fa persian farsi, pl polish pol,
pt portuguese por português, pa punjabi, ro romanian ron, ru russian rus, sr serbian, si sinhala sinhalese,
sk slovak, sl slovenian slovene, so somali, es spanish spa español, sw swahili, sv swedish swe, tl tagalog filipino,
ta tamil, te telugu, th thai tha, tr turkish tur, uk ukrainian ukr, ur urdu, uz uzbek, vi vietnamese vie, cy welsh
"""
_LANGUAGES = {name: names.split()[0] for names in _LANGUAGE_NAMES.split(",") for name in names.split()}
# Where the time zone database's name is not the usual one, and other names that vendors use.
_COUNTRY_ALIASES = {
    "United Kingdom": ("gb", "uk", "gbr", "great britain"),
    "United States": ("usa", "united states of america"),
    "South Korea": ("kr", "korea, republic of", "republic of korea"),
    "North Korea": ("kp",),
    "": ("unknown", "undefined", "xx", "zz"),
}


@lru_cache(maxsize=1024)
def language_code(name: str) -> str:
    """The ISO 639-1 code of "English", "en-GB" or "eng"; "" for anything unknown."""
    word = re.split(r"[-_ (]", name.strip().lower(), maxsplit=1)[0]
    return _LANGUAGES.get(word) or (word if re.fullmatch("[a-z]{2}", word) else "")


def country_name(name: str) -> str:
    """The English name for a two-letter code or a known name. Any other name stays as it is."""
    return _countries().get(name.strip().lower(), name.strip())


@cache
def _countries() -> dict[str, str]:
    table = (files("tzdata") / "zoneinfo" / "iso3166.tab").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    names = {spelling.lower(): name for code, name in rows for spelling in (code, name)}
    return names | {
        alias: name for name, aliases in _COUNTRY_ALIASES.items() for alias in (name.lower(), *aliases) if alias
    }
