"""After any sequence of imports, readings, polls, edits and undos, every mark that a person made is still there.

All texts are invented. Each bears a serial word, such as "no17", by which the test knows an article without its id.
"""

import io
import random
import re

import pytest

from socialminer.accounts.models import User
from socialminer.analysis.stories import edits
from socialminer.analysis.stories.models import Edit
from socialminer.analysis.tone.corrections import judge
from socialminer.analysis.tone.models import Judgement
from socialminer.corpus.annotations.marks import add_note, add_tag, set_read, set_starred
from socialminer.corpus.annotations.models import Note, ReadMark, Star, Tagging
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.brands import brands_of, remove_rival, save_rival
from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.ingest.imports import start_import, undo_import
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.models import Article, Source, Standing
from socialminer.corpus.select.selection import Selection
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.records import DateOrigin
from tests.corpus.test_lasting_work import work_off_imports
from tests.factories import add, analyse, record
from tests.story_examples import SUBJECTS

ZONES = ["UTC", "Europe/Berlin", "America/New_York"]
HEADLINES = [*SUBJECTS["recall"], *SUBJECTS["merger"]]


def news(n):
    return f"{HEADLINES[n]} no{n}", f"https://paper{n}.example/{n}"


def table(header, rows):
    return "\n".join([header, *(",".join(f'"{cell}"' for cell in row) for row in rows)]).encode()


def news_file(numbers):
    return table("title,url,published", [(*news(n), f"0{2 + n % 3}/01/2024 23:30") for n in numbers])


def review_file(numbers):
    shop = "https://shop.example/kettle"
    return table(
        "text,author,url,published", [(f"Kettle no{n}", f"Buyer {n}", shop, "02/01/2024 23:30") for n in numbers]
    )


FILES = [
    news_file(range(9)),
    news_file(range(6, 14)),
    review_file([20]),
    review_file([21, 22, 23]),
    table("id,text,published", [(n, f"Brewlux beats Crumbly no{n}", "03/01/2024 00:30") for n in range(30, 34)]),
]


def serial(title, lead):
    return re.search(r"no\d+", f"{title} {lead}")[0]


class Analyst:
    def __init__(self, domain, rng):
        self.domain, self.rng, self.user = domain, rng, User.objects.create_user("analyst")
        self.made = set()  # The kind, the article's serial word and the value of each mark.
        self.names = {}  # By the story's id.

    def import_a_file(self):
        options = ReadOptions(zone=self.rng.choice(ZONES), date_order=self.rng.choice(["dmy", "dmy", "mdy"]))
        content = io.BytesIO(self.rng.choice(FILES))
        start_import(self.domain, content, "export.csv", options, filtered=self.rng.random() < 0.2)
        work_off_imports(self.domain)

    def undo_an_import(self):
        if source := self._any(self.domain.sources.filter(kind=Source.FILE)):
            undo_import(source)
            work_off_imports(self.domain)

    def poll(self):
        entries = []
        for n in self.rng.sample(range(len(HEADLINES)), 4):
            (title, url), text = news(n), f"Version {self.rng.randrange(3)}."
            fields = {"entry_id": str(n), "channel": "blog", "date_origin": DateOrigin.FEED}
            entries.append(record(title, n % 3, url=url, text=text, **fields))
        add(self.domain, entries, source="feed", kind=Source.FEED, filtered=True)

    def remove_the_feed(self):
        if source := self._any(self.domain.sources.filter(kind=Source.FEED)):
            remove_source(source)

    def change_the_domain(self):
        update_domain(self.domain, time_zone=self.rng.choice(ZONES))
        set_query(self.domain, self.rng.choice(["brewlux OR aria", "brewlux OR aria OR kettle OR takeover"]))
        save_search(
            Selection(self.domain, query=self.rng.choice(["recall", "kettle"])), "Risk", tagging=True, replace=True
        )

    def add_or_remove_the_rival(self):
        if rival := self.domain.rivals.first():
            remove_rival(rival)
        else:
            save_rival(self.domain, "Crumbly", "crumbly")

    def rename_a_story(self):
        analyse(self.domain)
        if article := self._any(Selection(self.domain).articles().exclude(story=None)):
            self.names[article.story_id] = f"Name {self.rng.random()}"
            edits.rename_story(article.story, self.names[article.story_id], self.user)

    def mark(self):
        if not (article := self._any(Selection(self.domain).articles())):
            return
        ids, brand = [article.pk], self.rng.choice(brands_of(self.domain)).key
        kind, value, make = self.rng.choice(
            [
                ("note", "Ring them", lambda: add_note(ids, "Ring them", self.user)),
                ("star", "", lambda: set_starred(ids)),
                ("read", "", lambda: set_read(ids, self.user)),
                ("tag", "Risk", lambda: add_tag(self.domain, ids, "Risk")),
                ("hidden", "", lambda: edits.hide_articles(self.domain, ids, self.user)),
                ("negative", brand, lambda: judge(self.domain, brand, ids, "negative", self.user)),
            ]
        )
        make()
        self.made.add((kind, serial(article.title, article.lead), value))

    def _any(self, rows):
        return self.rng.choice(list(rows.order_by("pk")) or [None])


def marks_on(articles):
    def of(rows):
        return ((serial(row.article.title, row.article.lead), row) for row in rows.filter(article__in=articles))

    return {
        *(("note", word, row.text) for word, row in of(Note.objects)),
        *(("star", word, "") for word, _ in of(Star.objects)),
        *(("read", word, "") for word, _ in of(ReadMark.objects)),
        *(("tag", word, row.tag.name) for word, row in of(Tagging.objects.filter(automatic=False, removed=False))),
        *((row.label, word, row.brand) for word, row in of(Judgement.objects)),
        *(("hidden", serial(one.title, one.lead), "") for one in articles.filter(hidden=True)),
    }


@pytest.mark.parametrize("seed", range(6))
def test_every_mark_stays_on_its_own_article(domain, seed):
    analyst = Analyst(domain, random.Random(seed))
    weights = {
        analyst.import_a_file: 6,
        analyst.mark: 9,
        analyst.undo_an_import: 2,
        analyst.poll: 2,
        analyst.remove_the_feed: 1,
        analyst.change_the_domain: 1,
        analyst.add_or_remove_the_rival: 1,
        analyst.rename_a_story: 1,
    }
    articles = Article.objects.filter(domain=domain).exclude(standing=Standing.MERGED)
    for step in analyst.rng.choices(list(weights), list(weights.values()), k=45):
        step()
        domain.refresh_from_db()
        assert marks_on(articles) == analyst.made, step.__name__
        supplied = articles.filter(withdrawn=False)
        words = [serial(*said) for said in supplied.values_list("title", "lead")]
        assert len(words) == len(set(words)), f"{step.__name__} counted an article twice"
        assert marks_on(supplied) == {mark for mark in analyst.made if mark[1] in words}, step.__name__

    analyse(domain)
    renamed = Edit.objects.filter(kind=Edit.Kind.RENAME, undone_at=None)
    assert {edit.story_id: edit.story.name for edit in renamed} == analyst.names
    assert len(analyst.made) > 3
