"""What the API returns. Articles are the rows of the CSV export; runs, stories and peaks are the JSON report's."""

from datetime import date, datetime

from ninja import Field, Schema


class NewDomain(Schema):
    name: str
    query: str = Field("", pattern=r"^[^\x00]*$")
    time_zone: str = "UTC"


class Domain(Schema):
    slug: str = Field(description="Names it in addresses.")
    name: str
    query_text: str
    time_zone: str
    window_days: int
    step_days: int


class Article(Schema):
    id: str
    title: str
    text: str | None
    url: str
    site: str | None
    author: str | None
    published: str = Field(description="A moment in UTC, a day where no time is known, or empty.")
    engagement: int | None
    channel: str
    language: str
    country: str
    day: str = Field(description="In the domain's time zone.")
    date_origin: str
    sentiment: str = Field(description="Towards the selected brand, or the own one. Empty unless it is about it.")
    story: str | None = Field(description="Its story's name.")
    authority: float
    cited_by: int
    sources: str
    tags: str
    starred: str
    notes: str
    rating: float | None = Field(description="The writer's stars, from 1 to 5.")


class SkippedRow(Schema):
    row: int
    reason: str


class Account(Schema):
    """Read = added + duplicates + skipped."""

    read: int
    added: int
    duplicates: int
    skipped: int
    undated: int = Field(description="Among those added. They feed no run or trend.")
    skipped_rows: list[SkippedRow]


class Day(Schema):
    day: date
    articles: int


class Opinion(Schema):
    brand: str = Field(description="The value of the `brand` parameter that selects it.")
    name: str
    articles: int = Field(description="Those that are about it.")
    counts: dict[str, int] = Field(description="positive, neutral, negative and none.")
    shares: dict[str, float] | None = Field(description="Of the rated. Null below 30 of them, or half of the articles.")
    net: float | None = Field(description="The positive share less the negative.")
    note: str = Field(description="Who rated them, and how that was checked.")


class Term(Schema):
    term: str
    relevance: float


class Topic(Schema):
    name: str
    story: str | None
    terms: list[Term]
    articles: list[str]
    reading_list: list[str]


class Run(Schema):
    start: date
    end: date
    topics: list[Topic]


class Story(Schema):
    id: str
    name: str
    kind: str = Field(description="event or entity.")
    state: str
    articles: int
    muted: bool


class Part(Schema):
    story: str | None
    articles: int


class Peak(Schema):
    start: date
    end: date
    articles: int
    usual: float
    sentence: str
    parts: list[Part]


class Expert(Schema):
    rank: int
    name: str
    kind: str = Field(description="author or outlet.")
    own: bool
    score: float
    reason: str
    theme: str | None
    messages: int
    replies_received: int
    citations_received: int


class Experts(Schema):
    count: int
    next: str | None
    items: list[Expert]
    caveat: str | None = Field(description="If set, the list is not by expertise, and this says why.")


class Status(Schema):
    busy: bool = Field(description="While it is, results may lag behind the articles.")
    label: str
    fraction: float
    failures: list[str]


class Job(Schema):
    id: int
    state: str = Field(description="waiting, running, done or failed.")
    error: str
    url: str = Field(description="Where to ask again.")
    file: str | None = Field(description="Where the report is, for an hour after it is done.")


class FrozenReport(Schema):
    id: int
    title: str
    period: str
    count: int
    created_at: datetime


class Problem(Schema):
    detail: str
