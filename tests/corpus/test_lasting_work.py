"""People's work outlives the machine's. All names and texts are invented."""

import io
from datetime import timedelta

import pytest
from django.db.models.deletion import get_candidate_relations_to_delete

from socialminer.accounts.models import User
from socialminer.corpus.annotations import human_work
from socialminer.corpus.annotations.marks import add_note, add_tag, set_starred
from socialminer.corpus.annotations.models import Note
from socialminer.corpus.brands import save_rival
from socialminer.corpus.changes import flag_articles
from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.ingest import imports
from socialminer.corpus.ingest.imports import start_import, undo_import
from socialminer.corpus.models import Article, Sighting
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.work import KINDS
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish
from socialminer.operations.erasure import erase
from socialminer.operations.retention import older_than
from socialminer.operations.swapping import make_own_brand
from socialminer.operations.work import ERASE
from socialminer.sources.files.options import ReadOptions
from tests.factories import add, analyse, assert_columns_are_current, record

REVIEWS = b"id,text,summary,author,published\n" + b"".join(
    b"%d,Review number %d,In short %d,Writer %d,03/04/2024 0%d:30\n" % (n, n, n, n, n) for n in range(5)
)


@pytest.fixture
def user(db):
    return User.objects.create_user("analyst")


def work_off_imports(domain):
    assert not finish(list(KINDS), Job.objects.filter(domain_id=domain.pk, kind__in=[kind.name for kind in KINDS]))
    domain.refresh_from_db()


def read(domain, content=REVIEWS, **options):
    batch = start_import(domain, io.BytesIO(content), "reviews.csv", ReadOptions(**{"date_order": "dmy", **options}))
    work_off_imports(domain)
    batch.refresh_from_db()
    return batch


def note_all(domain, user):
    for article in domain.articles.all():
        add_note([article.pk], article.external_id, user)


def noted(domain):
    return sorted(
        Note.objects.filter(article__in=Selection(domain).articles()).values_list("article__external_id", "text")
    )


ALL_NOTED = [(str(n), str(n)) for n in range(5)]


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"zone": "Europe/Berlin"}, ("Review number 0", "2024-04-02 22:30")),
        ({"date_order": "mdy"}, ("Review number 0", "2024-03-04 00:30")),
        ({"columns": (("text", "summary"), ("author", ""), ("title", ""))}, ("In short 0", "2024-04-03 00:30")),
    ],
)
@pytest.mark.parametrize("has_places", [True, False])
def test_a_second_reading_corrects_the_articles_in_place(domain, user, monkeypatch, options, first, has_places):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 2)
    source = read(domain).source
    note_all(domain, user)
    if not has_places:  # As in a store of format 1.
        Sighting.objects.update(row=None)
    before = set(domain.articles.values_list("pk", "external_id"))
    batch = read(domain, **options)
    assert (set(domain.articles.values_list("pk", "external_id")), noted(domain)) == (before, ALL_NOTED)
    article = domain.articles.get(external_id="0")
    assert (article.lead, f"{article.published:%Y-%m-%d %H:%M}") == first
    assert (batch.source, list(source.batches.all()), batch.added, batch.duplicates) == (source, [batch], 5, 0)
    assert_columns_are_current()


def test_of_two_readings_that_wait_together_the_later_holds(domain):
    for order in ("mdy", "dmy"):
        start_import(domain, io.BytesIO(REVIEWS), "reviews.csv", ReadOptions(date_order=order))
    assert not finish(list(KINDS), Job.objects.filter(pk=Job.objects.latest("pk").pk))
    work_off_imports(domain)
    assert [f"{day:%d %b}" for day in domain.articles.values_list("day", flat=True)] == ["03 Apr"] * 5


def test_correcting_one_of_two_overlapping_files_counts_nothing_twice(domain):
    files = (REVIEWS, REVIEWS + b"5,One more,,Writer 5,04/04/2024 10:00\n")
    for zone in ("UTC", "Europe/Berlin"):
        for content in files:
            read(domain, content, zone=zone)
    assert (Selection(domain).count(), f"{domain.articles.get(external_id='1').published:%H:%M}") == (6, "23:30")


def test_reading_a_file_again_tells_apart_what_was_merged(domain):
    content = b"text,note,published\nToo expensive,a,2024-01-02\nToo expensive,b,2024-01-02\n"
    read(domain, content, columns=(("author", "published"),))
    assert domain.articles.count() == 1
    assert read(domain, content, columns=(("author", ""), ("id", ""))).added == 2


def test_work_waits_out_of_sight_for_an_undone_file_to_return(domain, user):
    source = read(domain).source
    add_note([domain.articles.get(external_id="1").pk], "1", user)
    flag_articles(domain, domain.articles.filter(external_id="2"), hidden=True)
    undo_import(source)
    work_off_imports(domain)
    assert (Selection(domain).count(), Selection(domain, query="review").count(), domain.articles.count()) == (0, 0, 2)
    assert (read(domain, zone="Asia/Tokyo").added, Selection(domain).count(), noted(domain)) == (5, 4, [("1", "1")])


def test_work_goes_with_a_file_when_that_is_asked_for(domain, user):
    source = read(domain).source
    note_all(domain, user)
    undo_import(source, keep_work=False)
    work_off_imports(domain)
    assert (domain.articles.count(), Note.objects.count()) == (0, 0)


def test_a_note_on_a_withdrawn_review_passes_to_no_other_at_its_address(domain, user):
    source = read(domain, b"text,author,url\nLovely,Ann,https://shop.example/kettle\n").source
    review = domain.articles.get()
    add_note([review.pk], "Quote her", user)
    undo_import(source)
    read(domain, b"text,author,url\nIt caught fire,Bob,https://shop.example/kettle\n")
    assert (Selection(domain).count(), noted(domain), Note.objects.get().article.lead) == (1, [], "Lovely")


def test_an_outlet_loses_the_name_that_an_undone_file_gave_it(domain):
    read(domain, b"title,url\nOne,https://news.example/1\n")
    source = read(domain, b"title,url,site\nTwo,https://news.example/2,Example News\n").source
    assert domain.outlets.get().name == "Example News"
    undo_import(source)
    work_off_imports(domain)
    assert domain.outlets.get().name == "news.example"


def test_marks_follow_two_articles_that_turn_out_to_be_one(domain, user):
    add(domain, [record("By address", url="https://a.example/1"), record("By number", vendor_id="v:1")])
    ids = sorted(domain.articles.values_list("pk", flat=True))
    add_note(ids, "Mind this", user)
    set_starred(ids)
    add_tag(domain, ids[1:], "Risk")
    add(domain, [record("Both", url="https://a.example/1", vendor_id="v:1")], source="c")
    survivor = Selection(domain).articles().get()
    assert (survivor.notes.count(), survivor.stars.count(), survivor.taggings.get().tag.name) == (2, 1, "Risk")


def test_whatever_goes_with_an_article_is_known_to_be_the_machines_or_peoples():
    machines = {
        *("Article", "ArticleKey", "Body", "Link", "Sighting", "TopicMembership", "Placement", "Rating", "Tone"),
        *("RivalStory_articles", "Alert_articles"),
    }
    peoples = {rows.model.__name__ for _, rows in human_work._tables()}
    dependants = {relation.related_model.__name__ for relation in get_candidate_relations_to_delete(Article._meta)}
    assert dependants - machines == peoples


def test_an_export_overlaps_one_that_was_read_in_another_zone(domain):
    read(domain)
    update_domain(domain, time_zone="America/New_York")
    assert read(domain, REVIEWS + b"5,One more,,Writer 5,04/04/2024 10:00\n").added == 1


def test_an_export_that_numbers_its_rows_afresh_adds_only_the_new_ones(domain):
    rows = [b"%s,Works well,2024-01-02" % name for name in (b"Cy Hart", b"Di Lee", b"Di Lee", b"Ed Fox")]

    def export(rows):
        return b"id,author,text,published\n" + b"".join(b"%d,%s\n" % pair for pair in enumerate(rows))

    assert [read(domain, export(part)).added for part in (rows[1:], rows)] == [3, 1]


@pytest.mark.parametrize(("own_id", "articles"), [(b"gp:AOqpTO7a41xyz9Q", 1), (b"survey-2024-wave-0001", 2)])
def test_an_edited_review_counts_once_in_its_latest_version(domain, own_id, articles):
    for said in (b"The lid broke after a week,1,2024-01-02", b"Fixed now,5,2024-01-20"):
        read(domain, b"id,author,text,rating,published\n%s,Ann Dunn,%s\n" % (own_id, said))
    assert (domain.articles.count(), domain.articles.get(lead="Fixed now").rating) == (articles, 5)


def test_a_first_name_with_no_outlet_counts_within_its_file(domain):
    for text in (b"Boils fast", b"My manager never listens"):
        read(domain, b"author,text\nJohn,%s\nJohn,%s again\nAnn Lee,%s too\n" % (text, text, text))
    assert sorted((one.name, one.articles.count()) for one in domain.authors.all()) == [
        ("Ann Lee", 2),
        ("John", 2),
        ("John", 2),
    ]


def test_a_corrected_row_is_not_taken_for_a_later_one_that_is_still_to_be_corrected(domain, user, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 2)
    content = b"text,published\nToo expensive,03/04/2024\nFine,05/04/2024\nToo expensive,04/03/2024\n"
    read(domain, content, date_order="mdy")
    add_note([domain.articles.get(day="2024-04-03").pk], "The third", user)
    read(domain, content, date_order="dmy")
    assert (Selection(domain).count(), str(Note.objects.get().article.day)) == (3, "2024-03-04")


def test_unsigned_reviews_that_have_only_a_title_each_count(domain):
    content = (
        b"title,text,author,rating,published\nGood,,Amazon Customer,5,2024-01-02\nGood,,Amazon Customer,3,2024-01-02\n"
    )
    assert read(domain, content).added == 2


def test_erasure_bars_a_review_under_any_reading_and_no_other_at_its_address(domain):
    header, rest = b"title,text,author,rating,url\n", b",https://shop.example/kettle\n"
    anns = header + b"Fine,Lovely,Ann Dunn,5" + rest
    read(domain, anns)
    erase(domain.authors.get())
    analyse(domain, also=[ERASE])
    assert read(domain, anns, columns=(("author", ""),)).skipped == 1
    for other in (b"The lid broke after only one week of use,Poor,Bob Ray,1", b"Awful,It leaks,Amazon Customer,1"):
        assert read(domain, header + other + rest).added == 1


def test_retention_reaches_an_undated_article_that_was_kept_for_its_note(domain, user):
    source = read(domain, b"id,text\n1,Lovely\n").source
    note_all(domain, user)
    undo_import(source)
    work_off_imports(domain)
    assert [older_than(domain, domain.today() + timedelta(days)).count() for days in (-2, 2)] == [0, 1]


def test_a_services_match_stays_with_the_brand_that_it_searched_for(domain):
    set_query(domain, "Acme")
    rival = save_rival(domain, "Bolt", "Bolt")
    add(domain, [record("Kettle maker recalls its range", matched_by_source=True)], kind="gdelt", filtered=True)
    for mentions in (0, 1):
        make_own_brand(domain.rivals.get(pk=rival.pk))
        domain.refresh_from_db()
        assert Selection(domain).count() == mentions
