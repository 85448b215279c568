import io
import os

import pytest
from django.conf import settings

from socialminer.corpus.domains import delete_domain
from socialminer.corpus.ingest import imports
from socialminer.corpus.ingest.imports import describe, start_import, undo_import
from socialminer.corpus.ingest.uploads.work import clear_out
from socialminer.jobs.worker import work_off
from socialminer.sources.files.options import ReadOptions
from tests.factories import analyse

POSTS = b"id,title,url,published\n" + b"".join(
    b"%d,Post number %d,https://blog%d.example/%d,2024-01-02\n" % (n, n, n, n) for n in range(10)
)


def imported(domain, content, name="posts.csv"):
    batch = start_import(domain, io.BytesIO(content), name)
    analyse(domain)
    batch.refresh_from_db()
    return batch


def test_an_import_gives_its_account_and_keeps_no_copy(domain):
    assert describe(imported(domain, POSTS)) == "10 rows read = 10 added + 0 duplicates + 0 skipped."
    assert not list((settings.DATA_DIR / "uploads").iterdir())


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256))])
def test_a_refused_file_says_why_and_changes_nothing(domain, content):
    batch = imported(domain, content, "odd.csv")
    assert "odd.csv" in batch.error
    assert (batch.read, domain.revision) == (0, 0)


def test_an_interrupted_import_resumes_with_a_true_account(domain, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(imports, "CHUNK_ROWS", 4)
    batch = start_import(domain, io.BytesIO(POSTS), "posts.csv")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(imports.Assignment, "report", interrupt)
        work_off(domain.pk)
    assert domain.articles.count() == 4
    analyse(domain)
    batch.refresh_from_db()
    assert (batch.added, batch.duplicates, domain.articles.count()) == (10, 0, 10)


def test_a_list_of_links_waits_for_the_articles_that_came_with_it(domain):
    links = start_import(domain, io.BytesIO(b"source,target\n1,2\n3,2\n"), "links.csv")
    imported(domain, POSTS)
    links.refresh_from_db()
    assert describe(links) == "2 rows read = 2 links added + 0 duplicates + 0 skipped."
    assert domain.articles.get(external_id="2").cited_by == 2


def test_the_same_file_with_other_options_corrects_the_first_reading(domain):
    content = b"title,url,published\nLinked,https://a.example/1,03/04/2024\nUnlinked,,03/04/2024\n"
    for order in ("mdy", "dmy"):
        start_import(domain, io.BytesIO(content), "posts.csv", ReadOptions(date_order=order))
        analyse(domain)
    assert [str(day) for day in domain.articles.values_list("day", flat=True)] == ["2024-04-03"] * 2


def test_a_worse_reading_of_a_file_replaces_nothing(domain):
    content = b"title,note,url\nOne,,https://a.example/1\nTwo,Odd,https://a.example/2\n"
    for options in (ReadOptions(), ReadOptions(columns=(("title", "note"),))):
        start_import(domain, io.BytesIO(content), "posts.csv", options)
        analyse(domain)
    assert domain.articles.count() == 2


def test_a_file_that_is_uploaded_again_during_its_undo_stays(domain):
    undo_import(imported(domain, POSTS).source)
    imported(domain, POSTS)
    assert domain.articles.count() == 10


def test_the_copy_of_a_file_goes_once_no_import_needs_it(domain):
    start_import(domain, io.BytesIO(POSTS), "posts.csv")
    [copy] = (settings.DATA_DIR / "uploads").iterdir()
    os.utime(copy, (0, 0))
    clear_out(None)
    assert copy.exists()
    delete_domain(domain)
    clear_out(None)
    assert not copy.exists()


def test_an_import_can_be_undone_and_done_again(domain):
    undo_import(imported(domain, POSTS).source)
    analyse(domain)
    assert (domain.articles.count(), domain.sources.count()) == (0, 0)
    assert imported(domain, POSTS).added == 10
