"""Chooses the column behind each field of a table that no known vendor wrote.

A column is a candidate for a field if every known word of its name suits that field and its values are of the right
kind. So `authorMeta/name` may be the author, while `product_name` and `author_avatar` may not.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from socialminer.sources.files import cells
from socialminer.sources.files.columns import contents, private
from socialminer.sources.files.columns.contents import ColumnSample
from socialminer.sources.files.columns.guess_dates import DateChoice, choose_date
from socialminer.sources.files.columns.names import Name
from socialminer.sources.files.scales import stated_rating
from socialminer.sources.files.vendors.format import Source, column_key, derive, first, paragraphs, total
from socialminer.sources.urls import is_home_page

_KINDS = ("review", "comment", "post", "message", "ticket", "answer")
_PEOPLE = "author person"
_OWN_NAME = 3  # The points that a column gains by bearing its field's own name.
_TITLE_CHARACTERS = 140
_BRAND = re.compile(r"(?:brand|marke|marque|marca|competitor|airline|(company|firm))(?: ?name)?|(?:business|app) ?name")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Rule:
    """The names that a field's column may have."""

    points: Mapping[str, int]  # One word must have one of these senses, and the best one counts.
    beside: str = ""  # The senses that its other words may have, apart from those for kinds of row.
    unknown: int = 0  # How many of its words may be unknown.

    def score(self, name: Name) -> float:
        """0 for a name that does not suit. Of two that do, the plainer scores more."""
        allowed = {*self.points, *self.beside.split(), *_KINDS, "plain"}
        unknown = sum(not word for word in name.words)
        if name.is_question or unknown > self.unknown or any(word and word.isdisjoint(allowed) for word in name.words):
            return 0
        points = max((points for sense, points in self.points.items() if name.has(sense)), default=0)
        return points and points - unknown / 2 - len(name.words) / 100


RULES = {
    "text": Rule(
        {"text": 7, "review": 6, "comment": 6, "message": 6, "post": 5, "answer": 4, "summary": 3, "description": 4},
        _PEOPLE,
        unknown=1,
    ),
    "title": Rule({"title": 6}, "text"),
    "id": Rule({"id": 6, "number": 3}, "person respondent description", unknown=1),
    "url": Rule({"url": 4}, "site", unknown=1),
    "published": Rule({"published": 3, "created": 2, "date": 2, "time": 2}, "at", unknown=1),
    "time": Rule({"time": 2}, "published created at"),
    "author": Rule({"author": 7, "handle": 6, "person": 5, "owner": 4, "name": 3}, "published created description"),
    "site": Rule({"site": 3}, "name title"),
    "rating": Rule({"rating": 6, "score": 3}, f"{_PEOPLE} number", unknown=1),
    "engagement": Rule({"engagement": 3}, "count"),
    "links": Rule({"links": 3}),
    "thread": Rule({"thread": 3}, "id"),
    "parent": Rule({"parent": 3}, "id url label"),
    "channel": Rule({"channel": 3}),
    "language": Rule({"language": 3}, f"{_PEOPLE} number"),
    "country": Rule({"country": 3}, f"{_PEOPLE} number name"),
    "sentiment": Rule({"sentiment": 3}),
}
_ASPECT = Rule({"aspect": 3}, "text")
_AUTHOR_ID = Rule({"author": 3, "person": 2}, "id", unknown=1)
_CHANNEL_NAME = Rule({"author": 4, "channel": 3}, "name title description")
_COUNTS = {kind: Rule({kind: 3}, "count description") for kind in ("likes", "shares", "replies")}


@dataclass(frozen=True, slots=True)
class ColumnGuess:
    sources: Mapping[str, Source]
    date: DateChoice = DateChoice()  # noqa: RUF009
    by_contents_alone: bool = False  # No name told where the title or the text is.
    withheld: tuple[str, ...] = ()  # Columns of contact details or of the team's own remarks.


def named_fields(names: Iterable[Name]) -> int:
    """How many fields these names could fill, which tells a header from other rows."""
    plain = [name for name in names if name.words and all(name.words)]
    fitting = [{field for field, rule in RULES.items() if rule.score(name)} for name in plain]
    return min(len(set().union(*fitting)), sum(map(bool, fitting)))


def guess_columns(columns: list[ColumnSample], chosen: Mapping[str, list[ColumnSample]]) -> ColumnGuess:
    """`chosen` has the analyst's own choices, around which the other fields are filled."""
    return _Judge(columns, chosen).guess()


class _Judge:
    """Fills the fields one by one, each from the columns that are still free."""

    def __init__(self, columns: list[ColumnSample], chosen: Mapping[str, list[ColumnSample]]) -> None:
        self.columns, self.chosen = columns, chosen
        self.taken = {field: named for field, named in chosen.items() if named}
        self.sources: dict[str, Source] = {}
        self.withheld = [column for column in columns if _is_private(column)]

    def guess(self) -> ColumnGuess:
        self._text()
        self._take("title", self._titles()[:1])
        is_unnamed = not self.taken.keys() & {"title", "text"}
        self._take("thread", self._ranked(RULES["thread"], _is_reference, "thread")[:1])
        self._take("parent", self._ranked(RULES["parent"], _is_reference, "parent"))
        self._take("url", self._addresses()[:1])
        self._unnamed_text()
        self._take("id", self._ids()[:1])
        date = self._date()
        authors = self._authors()
        self._take("author", authors, first if authors and column_key(authors[0].header) == "author" else _byline)
        self._take("rating", self._ratings()[:1])
        self._engagement()
        self._take("site", self._ranked(RULES["site"], _is_label, "site"))
        for field in ("links", "channel", "language", "country", "sentiment"):
            self._take(field, self._ranked(RULES[field], field=field))
        self._take("brand", self._brands()[:1])
        read = set(chain.from_iterable(self.taken.values()))
        withheld = tuple(column.header for column in self.withheld if column.values and column not in read)
        return ColumnGuess(self.sources, date, is_unnamed and bool(self.taken.keys() & {"title", "text"}), withheld)

    def _take(self, field: str, columns: list[ColumnSample], combine: Callable[..., Source] = first) -> None:
        """Unless told otherwise, each further column stands in where those before it are empty."""
        if columns and field not in self.chosen:
            self.taken[field] = columns
            self.sources[field] = combine(*(column.header for column in columns))

    def _free(self, *, of_the_post: bool = False) -> list[ColumnSample]:
        """Beside a comment or a review, a column such as `post_author` describes what it was written under."""
        taken = set(chain(self.withheld, *self.taken.values()))
        kinds = self._kinds()
        is_reaction = not of_the_post and kinds and kinds <= {"comment", "review"}
        return [
            column for column in self.columns if column not in taken and not (is_reaction and column.name.has("post"))
        ]

    def _kinds(self) -> set[str]:
        """What the rows are called in the names of their text and their id."""
        ids = [column for column in self.columns if column.name.has("id") and RULES["id"].score(column.name)]
        ids = [column for column in ids if column.variety > 0.9]
        own_id = sorted(ids, key=lambda column: (len(set(column.values)), not column.name.has("post")))[-1:]
        named = [*self.taken.get("text", [])[:1], *own_id]
        return {kind for kind in _KINDS for column in named if column.name.has(kind)}

    def _ranked(
        self,
        rule: Rule,
        fits: Callable[[ColumnSample], bool] = lambda _: True,
        field: str = "",
        merit: Callable[[ColumnSample], float] = lambda column: column.filled,
    ) -> list[ColumnSample]:
        """The free columns that suit, best first. One that is empty so far is judged by its name alone."""
        scores = {
            column: score + merit(column) + (_OWN_NAME if column_key(column.header) == field else 0)
            for column in self._free(of_the_post=field in ("url", "parent", "id"))
            if (score := rule.score(column.name)) and (not column.values or fits(column))
        }
        return sorted(scores, key=lambda column: (bool(column.values), scores[column]), reverse=True)

    def _text(self) -> None:
        def fits(column: ColumnSample) -> bool:
            if column.name.has("description", "summary") and column.name.has("author", "person"):
                return False  # What people say about themselves.
            return column_key(column.header) == "text" or column.share(contents.is_words) >= 0.5

        named = self._ranked(RULES["text"], fits, "text", lambda column: 3 * column.filled * column.variety)
        # Beside a text that is surely the writer's, a "response" is the firm's.
        named.sort(key=lambda column: (not column.values, column.name.has("answer")))
        aspects = [column for column in self._ranked(_ASPECT, _is_written) if column.values]
        answers = _open_answers(self._answer_columns())
        best = named[:1]
        if (aspects or answers) and not any(column_key(column.header) == "text" for column in best):
            best = [column for column in best if column.values and not (aspects and column.name.has("answer"))]
            self._take("text", sorted({*best, *aspects, *answers}, key=self.columns.index), paragraphs)
        elif best:
            self._take("text", [*best, *(column for column in named[1:] if self._stands_in(column))])

    def _answer_columns(self) -> list[ColumnSample]:
        """Those of a survey, or the several boxes of a feedback form, such as "Complaints" and "Suggestions"."""
        if any(column.name.is_question for column in self.columns):
            return list(filter(_may_be_text, self._free()))
        boxes = [column for column in self._free() if column.name.has("comment") and len(column.name.words) == 1]
        return boxes if len(boxes) > 1 else []

    def _stands_in(self, column: ColumnSample) -> bool:
        """Whether it is the text of rows that have no other, as in a file of posts and comments."""
        is_title = column.name.has("summary") and not self._ranked(RULES["title"]) and self._is_headline(column)
        is_own = all(column.name.words) and not column.name.has("answer")
        return is_own and not is_title and (column.variety > 0.9 or not column.values)

    def _titles(self) -> list[ColumnSample]:
        def fits(column: ColumnSample) -> bool:
            """A `post_title` over many texts is that of the post that they answer."""
            return not ("text" in self.taken and column.name.has("post") and column.variety < 0.5)

        titles = self._ranked(RULES["title"], fits, "title", lambda column: column.variety + _of_a_review(column))
        return titles or self._ranked(Rule({"summary": 1}), self._is_headline)

    @staticmethod
    def _is_headline(column: ColumnSample) -> bool:
        return column.length < _TITLE_CHARACTERS / 2 and column.share(contents.is_words) >= 0.5

    def _unnamed_text(self) -> None:
        """Where no name tells, the words are in the columns of varied prose."""
        if "text" in self.taken or len(self.columns) < 2 or self._lists_outlets():
            return
        prose = _open_answers(list(filter(_may_be_text, self._free())))
        if title := next(iter(self.taken.get("title", ())), None):
            is_plain = column_key(title.header) == "title"  # Then other columns are the analyst's own business.
            longer = [column for column in prose if column.length > title.length and column.variety > 0.9]
            self._take("text", [column for column in longer if not is_plain or column.name.has(*_KINDS)], paragraphs)
            return
        prose = prose or _open_answers([column for column in self._free() if not all(column.name.words)])[:1]
        by_length = sorted(prose, key=lambda column: column.length)
        # Articles have addresses and titles. The answers of a survey have neither.
        if "url" in self.taken and prose and by_length[0].length <= _TITLE_CHARACTERS and by_length[0].filled > 0.9:
            self._take("title", by_length[:1])
            prose.remove(by_length[0])
        self._take("text", prose, paragraphs)

    def _lists_outlets(self) -> bool:
        """The addresses of whole blogs, with no dates. Any prose beside them is a note."""
        has_outlets = any(url.variety > 0.9 and url.mostly(contents.is_outlet) for url in self.taken.get("url", ()))
        return has_outlets and not any(column.mostly(contents.is_written_date) for column in self.columns)

    def _addresses(self) -> list[ColumnSample]:
        """A row's own address is better than one that many share."""

        def fits(column: ColumnSample) -> bool:
            return column.share(contents.is_page) >= 0.5 or column_key(column.header) == "url"

        named = self._ranked(RULES["url"], fits, "url", lambda column: 6 * column.variety * column.filled)
        return named or [
            column
            for column in self._free()
            if not any(column.name.words) and column.variety > 0.9 and column.filled > 0.9
            if column.mostly(lambda value: contents.is_address(value) and contents.is_page(value))
            if not column.mostly(is_home_page)
        ]

    def _ids(self) -> list[ColumnSample]:
        words = [column.cells for field in ("title", "text") for column in self.taken.get(field, ())]

        def is_own(column: ColumnSample) -> bool:
            """The id of a product or a person stands beside different texts."""
            rows = {row for row in zip(column.cells, *words, strict=True) if row[0]}
            share = len(set(column.values)) / len(rows)
            if column_key(column.header) == "id":
                return (share > 0.8 or len(rows) < 4) and any(map(cells.identifier, column.values))
            is_named = column.name.has("id", *_KINDS) and not self._names_a_person(column)
            return is_named and share > 0.98 and column.filled > 0.9 and column.mostly(_is_code)

        def merit(column: ColumnSample) -> float:
            return column.variety + any(column.name.has(kind) for kind in self._kinds() or _KINDS)

        return [column for column in self._ranked(RULES["id"], is_own, "id", merit) if column.values]

    def _names_a_person(self, column: ColumnSample) -> bool:
        """In a survey, each row is a person."""
        is_survey = column.name.has("respondent") or any(other.name.is_question for other in self.columns)
        is_handle = column.name.has("handle") and not column.mostly(contents.is_number)
        return is_handle or (column.name.has("person") and not is_survey)

    def _date(self) -> DateChoice:
        if "published" in self.chosen:
            choice = DateChoice()
        else:
            choice = choose_date(self._free(of_the_post=True), self._kinds())
            self._take("published", list(choice.columns))
        clocks = self._ranked(RULES["time"], lambda column: column.mostly(contents.is_clock), "time")
        self._take("time", clocks[:1] if "published" in self.taken else [])
        return choice

    def _authors(self) -> list[ColumnSample]:
        def fits(column: ColumnSample) -> bool:
            if column_key(column.header) == "author":
                return not column.mostly(contents.is_nested)
            # A bare "name" may also be that of a product, a place or the review itself.
            is_personal = column.variety > 0.5 and column.share(contents.is_prose) < 0.5
            is_a_persons = column.name.has("author", "handle", "person", "owner") or is_personal
            is_a_name = column.mostly(lambda value: len(value) < 60 and not contents.is_address(value))
            is_a_count = column.mostly(contents.is_number) and len(column.name.words) > 1
            return is_a_persons and is_a_name and not is_a_count and _is_label(column) and not column.name.has("answer")

        def merit(column: ColumnSample) -> float:
            return column.filled + _of_a_review(column) + column.name.has("name", "handle") / 2

        named = self._ranked(RULES["author"], fits, "author", merit)
        channels = [column for column in self._ranked(_CHANNEL_NAME) if column.name.has("name", "title")]
        ids = [column for column in self._ranked(_AUTHOR_ID) if column.name.has("id")]
        return named[:1] if named and named[0].filled == 1 else named or channels[:1] or ids[:1]

    def _ratings(self) -> list[ColumnSample]:
        is_of_opinions = any(column.name.has("review", "answer") or column.name.is_question for column in self.columns)

        def fits(column: ColumnSample) -> bool:
            values = column.values[:-1] if len(column.values) > 3 else column.values  # The last may be a total.
            numbers = [found[0] for found in map(stated_rating, values) if found]
            if len(numbers) < 0.8 * len(values) or sum(number > 100 for number in numbers) > len(numbers) // 100:
                return False
            if column.name.has("rating", "recommend"):
                return set(numbers) != {0, 1}
            # A "score" may also be a number of votes, or a machine's.
            is_stars = len(numbers) >= 20 and set(numbers) <= {1, 2, 3, 4, 5} and len(set(numbers)) > 2
            is_plain = all(column.name.words) and max(numbers) <= 10 and max(numbers) >= 1
            return is_plain and (is_of_opinions or (is_stars and not self._is_of_votes()))

        named = self._ranked(RULES["rating"], fits, "rating", lambda column: column.filled + _of_a_review(column))
        overall = [column for column in named if all(column.name.words)]
        asked = [
            column
            for column in self._free()
            if column.name.is_question and column.name.has("rating", "recommend") and column.values and fits(column)
        ]
        # Of several partial ratings, such as one for food and one for service, none is the writer's verdict.
        return overall or next((columns for columns in (named, asked) if len(columns) == 1), [])

    def _brands(self) -> list[ColumnSample]:
        """The plainest name first. In a survey, a "company" is the one that the respondent works for."""
        is_survey = any(column.name.is_question for column in self.columns)

        def fits(column: ColumnSample) -> bool:
            if not (named := _BRAND.fullmatch(column.name.wording)) or (named[1] and is_survey):
                return False
            repeats = column.variety <= 0.5 or column.name.wording == "brand"
            return repeats and column.mostly(lambda value: len(value) < 80 and not contents.is_number(value))

        return sorted(filter(fits, self._free()), key=lambda column: not column.name.wording.startswith("brand"))

    def _is_of_votes(self) -> bool:
        return any(column.name.has("post", "parent", "thread") for column in self.columns)

    def _engagement(self) -> None:
        def counts(rule: Rule, field: str = "") -> list[ColumnSample]:
            return self._ranked(rule, lambda column: column.share(_is_count) >= 0.5, field)[:1]

        parts = {kind: counts(rule) for kind, rule in _COUNTS.items()}
        votes = [column for column in counts(Rule({"score": 3})) if self._is_of_votes() or _exceeds_any_scale(column)]
        summed = [*(parts["likes"] or votes), *parts["shares"], *parts["replies"]]
        if whole := counts(RULES["engagement"], "engagement"):
            self._take("engagement", whole)
        else:
            self._take("engagement", [column for column in dict.fromkeys(summed) if column.values], total)


def _is_private(column: ColumnSample) -> bool:
    """A column that is plainly named as a message or an id stays one, even if it is full of telephone numbers."""
    if column_key(column.header) in RULES:
        return False
    is_plain = all(column.name.words) and any(RULES[field].score(column.name) for field in ("text", "title", "id"))
    return private.is_named_private(column) or (not is_plain and private.holds_contacts(column))


def _byline(*headers: str) -> Source:
    """Among real names, a few people give their e-mail address."""
    return first(*(derive(private.without_contacts, header) for header in headers))


def _of_a_review(column: ColumnSample) -> float:
    """Beside a `review_title` or a `user_rating`, the bare `title` or `rating` is the product's."""
    is_writers = column.name.has("rating") and column.name.has("author", "person")
    return _OWN_NAME + 1 if is_writers or (column.name.has("review") and len(column.name.words) > 1) else 0


def _may_be_text(column: ColumnSample) -> bool:
    against = ("title", "reply", "owner", "picture", "other", "loaded", "parent", "name", "author", "label")
    if column.name.has("rating", "recommend") and column.mostly(_is_labelled_rating):
        return False
    if column.name.is_question:
        return not column.mostly(str.istitle)  # Respondents' names and addresses.
    return not column.name.has(*against)


def _is_labelled_rating(value: str) -> bool:
    """As in "1 - Very satisfied"."""
    return value[0].isdigit() and bool(stated_rating(value))


def _open_answers(columns: list[ColumnSample]) -> list[ColumnSample]:
    """Those in which people wrote freely. Where there are such, ticked options do not count, however long."""
    prose = [column for column in columns if _is_written(column) and column.variety > 0.3]
    return list(filter(_has_own_words, prose)) or sorted(prose, key=lambda column: column.variety)[-1:]


def _is_written(column: ColumnSample) -> bool:
    return column.share(contents.is_prose) >= 0.15


def _has_own_words(column: ColumnSample) -> bool:
    """Whether many values have a word that no other row uses."""
    rows = [set(_WORD.findall(value[:300].casefold())) for value in column.values]
    uses = Counter(chain.from_iterable(rows))
    is_varied = len(set(column.values)) > min(10, 0.8 * len(rows))  # In a few rows, even options seem rare.
    return is_varied and sum(any(uses[word] == 1 for word in row) for row in rows) >= 0.1 * len(rows)


def _is_label(column: ColumnSample) -> bool:
    if column_key(column.header) in ("site", "thread", "parent"):
        return True
    tests = (contents.is_nested, contents.is_flag, contents.is_written_date)
    return not column.mostly(lambda value: any(test(value) for test in tests))


def _is_reference(column: ColumnSample) -> bool:
    """An id, an address or a thread's subject, but not the text of the post that is answered."""
    is_bare = len(column.name.words) == 1
    return _is_label(column) and (is_bare or column.name.has("id", "url") or column.mostly(_is_code))


def _is_code(value: str) -> bool:
    return " " not in value and not contents.is_nested(value) and not contents.is_flag(value)


def _is_count(value: str) -> bool:
    return cells.count(value) is not None


def _exceeds_any_scale(column: ColumnSample) -> bool:
    return any(value.lstrip("-").isdecimal() and not 0 <= (cells.count(value) or 0) <= 100 for value in column.values)
