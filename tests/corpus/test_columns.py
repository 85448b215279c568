import random
from collections import Counter
from datetime import timedelta

import pytest

from socialminer.accounts.teams import first_team
from socialminer.analysis.stories import edits
from socialminer.analysis.tone.corrections import judge
from socialminer.corpus.domains import create_domain, set_query, update_domain
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.models import Column, Standing
from socialminer.corpus.select import columns
from socialminer.corpus.select.request_cache import request_cache
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.requests import JobRequest, request
from socialminer.jobs.worker import work_off
from socialminer.operations.erasure import erase
from socialminer.operations.work import EXPIRE, KINDS
from tests.factories import START, add, analyse, assert_columns_are_current, record
from tests.story_examples import SUBJECTS

TITLES = [title for titles in SUBJECTS.values() for title in titles]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(columns.storage, "BLOCK_SIZE", 16)


class Meddler:
    """Each public method is one way in which articles change."""

    def __init__(self, domain, chance):
        self.domain, self.chance = domain, chance

    def import_rows(self):
        choice, source = self.chance.choice, f"{self.chance.randrange(4)}.csv"
        rows = [
            record(
                choice(TITLES),
                published=choice([None, *(START + timedelta(hours=self.chance.randrange(200)) for _ in range(9))]),
                url=self._url(),
                aliases=choice([(), (), (), (self._url(),)]),  # It merges stored articles.
                parent=choice(["", "", "", self._url()]),
                links=(self._url(),),
                author=choice(["Ann", "Bo", "Cy", "Di", ""]),
                channel=choice(["news", "blog"]),
                sentiment=choice(["", "", "negative"]),
                engagement=choice([None, 3, 2**40]),
            )
            for _ in range(50)
        ]
        add(self.domain, rows, source=source, filtered=source == "0.csv")

    def undo_an_import(self):
        for source in self._some(self.domain.sources, 1):
            remove_source(source)

    def hide(self):
        if articles := self._mentions():
            edits.hide_articles(self.domain, articles)
        for outlet in self._some(self.domain.outlets.filter(hidden=False), 1):
            edits.hide_outlet(outlet)

    def move_and_merge(self):
        if articles := self._mentions():
            edits.move_articles(self.domain, articles, "By hand")
        stories = self._some(self.domain.stories.filter(merged_into=None), 2)
        if len(stories) == 2:
            edits.merge_stories(*stories)

    def undo_an_edit(self):
        for edit in self._some(self.domain.edits.filter(undone_at=None), 1):
            edits.undo(edit)

    def correct_sentiment(self):
        judge(self.domain, "own", self._mentions(), self.chance.choice(["positive", ""]))

    def change_query_and_zone(self):
        set_query(self.domain, self.chance.choice(["recall", "strike OR takeover", "brewlux -toaster"]))
        update_domain(self.domain, time_zone=self.chance.choice(["Pacific/Auckland", "America/Lima"]))

    def erase_an_author(self):
        for author in self._some(self.domain.authors, 1):
            erase(author)
            assert not work_off(self.domain.pk, KINDS)

    def expire_a_day(self):
        update_domain(self.domain, retention_days=(self.domain.today() - START.date()).days - 1)
        request(EXPIRE, JobRequest(str(self.domain.pk), self.domain.pk, version=str(self.chance.random())))
        assert not work_off(self.domain.pk, KINDS)
        update_domain(self.domain, retention_days=None)

    def _url(self):
        number = self.chance.randrange(300)
        return f"https://site{number % 12}.example/{number}"

    def _some(self, rows, count):
        rows = list(rows.order_by("pk"))
        return self.chance.sample(rows, min(count, len(rows)))

    def _mentions(self):
        return [article.pk for article in self._some(Selection(self.domain).articles().filter(thread=None), 5)]


@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_the_rows_after_any_changes(domain, seed):
    chance = random.Random(seed)
    meddler, neighbour = Meddler(domain, chance), Meddler(create_domain(first_team(), "Next door"), chance)
    steps = [name for name in vars(Meddler) if not name.startswith("_")] + ["import_rows"] * 3
    for step in ["import_rows", "import_rows", *chance.sample(steps, len(steps))]:
        getattr(meddler, step)()
        assert_columns_are_current()
        if chance.random() < 0.6:
            analyse(domain)
        elif step == "import_rows":
            neighbour.import_rows()
        fields = ("day", "story", "outlet", "channel")
        direct = Counter(domain.articles.filter(standing=Standing.MENTION).values_list(*fields))
        assert {row[:-1]: row[-1] for row in Selection(domain).table(*fields).counts(*fields)} == direct, step
        assert Selection(domain).count() == direct.total()


def test_a_change_rewrites_only_its_own_blocks(domain):
    add(domain, [record(f"Kettle {number}", local_id=str(number)) for number in range(100)])
    before = set(Column.objects.values_list("pk", flat=True))
    edits.hide_articles(domain, [domain.articles.order_by("pk")[40].pk])
    assert len(set(Column.objects.exclude(pk__in=before).values_list("block", flat=True))) == 1


def test_what_is_cached_is_dropped_by_a_change(domain):
    with request_cache():
        for count in (1, 2):
            add(domain, [record(f"Kettle {count}")])
            assert Selection(domain, query="kettle").count() == Selection(domain).count() == count


def test_the_columns_can_be_built_anew_from_the_rows(domain):
    Meddler(domain, random.Random(0)).import_rows()
    Column.objects.all().delete()
    columns.rebuild(domain.pk)
    assert_columns_are_current()


def test_a_field_may_have_more_texts_than_a_byte_can_number(domain):
    add(domain, [record(f"Kettle {number}", channel=f"network{number % 300}") for number in range(330)])
    assert_columns_are_current()
    assert Selection(domain, channel="network7").count() == 2
