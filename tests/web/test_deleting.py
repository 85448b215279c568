from datetime import UTC, datetime, timedelta

import lxml.html
import pytest
from django.apps import apps
from django.utils import timezone

from socialminer.analysis.conversations.work import STUDY
from socialminer.corpus.annotations.models import Star
from socialminer.corpus.domains import create_domain, find_domain, update_domain
from socialminer.corpus.ingest.sightings import SightingData
from socialminer.corpus.models import Article, Batch, Domain, SkippedRow
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request
from socialminer.jobs.worker import drain, plan
from socialminer.monitoring.models import FetchTask
from socialminer.operations import trash
from socialminer.operations.backup import archived_models
from socialminer.operations.erasure import erase
from socialminer.operations.work import ERASE
from socialminer.reports.frozen.freezing import FrozenContents, freeze
from socialminer.reports.layouts import create_layout, findings_of, write_findings
from socialminer.reports.rows import KINDS
from socialminer.sources.records import Skipped
from tests.analysis.test_runs import TAILS, headlines
from tests.corpus.test_index import stored_bytes
from tests.factories import START, add, analyse, record


def tables_holding(word):
    return {
        model._meta.label for model in archived_models(apps) if word in repr(list(model._base_manager.values())).lower()
    }


def work():
    plan()
    drain(list(all_kinds().values()), Job.objects.all())


def theirs():
    text = "Zorblax sprockets rust in a week, and the zorblax makers know it well enough."
    url = "https://x.com/quillon/status/{}"
    return [
        record(f"Zorblax sprockets rust {tail}", text=text, author="Quillon", url=url.format(n), vendor_id=f"x:{n}")
        for n, tail in enumerate(TAILS)
    ]


def test_an_erased_author_leaves_no_word_behind_and_does_not_come_back(domain):
    reply = record(text="I doubt that very much", author="Ada", vendor_id="x:99", parent="x:0")
    add(domain, [*headlines(), *theirs(), reply, Skipped(9, "Damaged.", "Quillon, zorblax")])
    analyse(domain, [STUDY])
    assert {"analysis.Topic", "corpus.Story", "conversations.Person"} <= tables_holding("zorblax") | tables_holding(
        "quillon"
    )

    frozen = freeze(Selection(domain))
    erase(domain.authors.get(name="Quillon"))
    analyse(domain, [STUDY])
    assert tables_holding("zorblax") | tables_holding("quillon") == set()
    assert "zorblax" not in str([list(FrozenContents(frozen).rows(kind)) for kind in KINDS]).lower()
    assert (Selection(domain).count(), Selection(domain, query="zorblax").count()) == (19, 0)

    without_byline = record("Zorblax again", url=theirs()[0].url)
    new = record("Zorblax anew", author="@QUILLON", url="https://x.com/quillon/status/77")
    batch = add(domain, [without_byline, new], source="later.csv")
    assert (batch.added, batch.skipped, tables_holding("zorblax")) == (0, 2, set())


def test_an_erased_authors_words_leave_the_stores_files(transactional_db, domain):
    add(domain, [*headlines(), *theirs()])
    analyse(domain, [STUDY])
    freeze(Selection(domain))
    assert b"zorblax" in stored_bytes().lower()
    erase(domain.authors.get(name="Quillon"))
    drain([ERASE], Job.objects.all())
    assert b"zorblax" not in stored_bytes().lower()


def test_an_erasure_says_whom_and_what_it_takes_and_spares_the_rest(domain, web):
    posts = [record(f"Post {n}", author="May", channel="blog", url=f"https://{n % 2}.example/{n}") for n in range(3)]
    add(
        domain,
        [*posts, Skipped(8, "Damaged.", "1, May, mine"), Skipped(9, "Damaged.", "2, Al, it may rust in May too")],
    )
    Star.objects.create(article=domain.articles.get(title="Post 0"))
    layout = create_layout(Selection(domain))
    write_findings(layout, Selection(domain), "volume", "It may rise in May.")

    page = lxml.html.fromstring(web.get(f"/d/{domain.slug}/settings/data/?author=may").text)
    first, second = page.xpath("//form[@data-confirm]")
    assert [form.get("data-confirm") for form in (first, second)] == [
        "Erase May and 2 articles in 0.example? Your team’s work on them goes too: 1 star. This cannot be undone.",
        "Erase May and 1 article in 1.example? This cannot be undone.",
    ]
    web.post(first.action)
    analyse(domain)
    assert [article.title for article in domain.articles.all()] == ["Post 1"]
    assert [row.content for row in SkippedRow.objects.order_by("row")] == ["", "2, Al, it may rust in May too"]
    assert findings_of(layout, Selection(domain)) == {"volume": ["It may rise in May."]}


def test_an_author_whom_only_frozen_reports_hold_can_be_erased(domain, web):
    add(domain, theirs())
    analyse(domain)
    frozen = freeze(Selection(domain))
    address = f"/d/{domain.slug}/settings/data/frozen/"
    assert "Quillon" not in web.get(address, {"author": "quill"}).text
    update_domain(domain, retention_days=30)
    analyse(domain)
    (form,) = lxml.html.fromstring(web.get(address, {"author": "quill"}).text).forms
    web.post(form.action, dict(form.form_values()))
    analyse(domain)
    frozen.refresh_from_db()
    left = frozen.document + str([list(FrozenContents(frozen).rows(kind)) for kind in KINDS])
    assert "zorblax" not in left.lower() and "quillon" not in left.lower()
    assert tables_holding("quillon") == set()


def test_an_erasure_spares_waiting_results_that_only_hold_the_name(domain):
    source = add(domain, [record("Mine", author="Al")]).source
    for key, waiting in enumerate([record("Also mine", author="AL"), record("All about Al", author="Alma")]):
        details = {"record": SightingData.of(waiting, source.pk, True).stored}
        FetchTask.objects.create(source=source, kind=FetchTask.Kind.CHECK, key=key, details=details, dated=START)
    erase(domain.authors.get())
    analyse(domain)
    assert list(FetchTask.objects.values_list("key", flat=True)) == [1]


def test_retention_asks_first_then_deletes_and_keeps_old_articles_out(domain, web):
    fresh = record("Fresh kettle", published=datetime.now(UTC))
    add(domain, [*theirs(), record("Undated zorblax", published=None)])
    Batch.objects.update(created_at=timezone.now() - timedelta(days=40))
    add(domain, [fresh, record("Undated kettle", published=None)], source="new.csv")
    analyse(domain)

    page = f"/d/{domain.slug}/settings/data/"
    Star.objects.create(article=domain.articles.get(title="Undated zorblax"))
    warning = web.post(page, {"days": 30}).text
    assert "deletes 7 articles" in warning and "goes too: 1 star." in warning
    analyse(domain)
    assert domain.articles.count() == 9
    web.post(page, {"days": 30, "confirmed": 30})
    analyse(domain)
    assert sorted(domain.articles.values_list("title", flat=True)) == ["Fresh kettle", "Undated kettle"]
    assert tables_holding("zorblax") == set()
    assert add(domain, theirs(), source="again.csv").skipped == 6


def test_a_deleted_domain_is_gone_and_idle_until_it_is_brought_back(domain, web):
    add(domain, headlines())
    Star.objects.create(article=domain.articles.first())
    held = " ".join(web.get(f"/d/{domain.slug}/settings/data/holdings/").text.split())
    assert held == "It holds 18 articles. Your team’s work on its articles: 1 star."
    web.post(f"/d/{domain.slug}/settings/delete/", {"name": "wrong"})
    assert find_domain("Kettles")
    plan()
    web.post(f"/d/{domain.slug}/settings/delete/", {"name": "kettles"})
    work()
    assert (web.get(f"/d/{domain.slug}/").status_code, find_domain("Kettles")) == (404, None)
    assert not Job.objects.filter(domain_id=domain.pk).exclude(state=Job.State.WAITING).exists()

    create_domain(domain.team, "Kettles")
    assert "Kettles" in web.get("/trash/").text
    web.post(f"/trash/{domain.pk}/bring-back/")
    analyse(domain)
    assert (domain.name[:16], domain.stories.count()) == ("Kettles (deleted", 3)


def test_a_job_that_was_asked_for_as_its_domain_went_is_dropped(domain):
    request(STUDY, JobRequest("late", domain.pk + 1))
    plan()
    assert not Job.objects.filter(key="late").exists()


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_deleted_domain_goes_for_good_in_the_end(domain, web, monkeypatch, by_hand):
    add(domain, theirs())
    analyse(domain, [STUDY])
    if not by_hand:
        monkeypatch.setattr(trash, "KEPT_FOR", timedelta(0))
    trash.put_in_trash(domain)
    assert web.post(f"/trash/{domain.pk}/purge/").status_code == (302 if by_hand else 404)
    work()
    assert (Domain.with_deleted.count(), Article.objects.count(), tables_holding("zorblax")) == (0, 0, set())
