import csv
import os
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from socialminer.corpus import source_brands, work
from socialminer.corpus.ingest.uploads.models import SavedLayout, Upload
from socialminer.corpus.ingest.uploads.work import CLEAR_OUT
from socialminer.corpus.models import Batch, Domain
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish

SAMPLES = Path(__file__).parents[1] / "sources" / "files" / "samples"
PLAIN = "title,url,published\nKettle launch,https://a.example/1,2026-11-09\n,https://a.example/=2,\n"
SWEDISH = "Rubrik;Adress;Dag\nNy fabrik öppnar i norr;https://a.example/{};03/04/2026 08:15\n"
ANSWERS = {"title": "Rubrik", "url": "Adress", "published": "Dag", "zone": "Europe/Stockholm", "remember": "on"}


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def files(**contents):
    encoded = {name: text.encode() if isinstance(text, str) else text for name, text in contents.items()}
    return [SimpleUploadedFile(f"{name}.csv", content) for name, content in encoded.items()]


def run_imports():
    assert finish(list(work.KINDS), Job.objects.all()) == []


@pytest.fixture
def upload(web, domain):
    def send(fields=None, **contents):
        response = web.post(
            reverse("import-upload", args=[domain.slug]), {"files": files(**contents), **(fields or {})}
        )
        run_imports()
        return response

    return send


def test_a_known_file_is_imported_and_accounted_for(web, domain, upload):
    response = upload(clippings=PLAIN)
    assert response.url == reverse("imports", args=[domain.slug])
    assert "1 skipped: No title, text or thread." in web.get(response.url).text
    download = web.get(reverse("import-skipped", args=[domain.slug, Batch.objects.get().pk]))
    rows = list(csv.reader(download.getvalue().decode("utf-8-sig").splitlines()))
    assert rows == [["row", "reason", "content"], ["3", "No title, text or thread.", ",https://a.example/=2,"]]


def test_a_file_sent_again_with_a_channel_gives_it_to_rows_whose_host_shows_none(domain, upload):
    rows = PLAIN + "Kettle thread,https://www.reddit.com/r/tea/comments/1/a,2026-11-09\n"
    upload(clippings=rows)
    upload({"usual_channel": "news"}, clippings=rows)
    run_imports()
    assert sorted(Selection(domain).articles().values_list("channel", flat=True)) == ["news", "reddit"]


def test_two_vendors_files_merge_into_one_count(domain, upload):
    brandwatch = (SAMPLES / "brandwatch-text.csv").read_text(encoding="utf-8")
    meltwater = (SAMPLES / "meltwater-resaved.csv").read_text(encoding="utf-8")
    upload(
        one=brandwatch,
        other=meltwater.replace("dunmarsh/story-1", "amberford/story-1?utm_source=m").replace("/status/2", "/status/3"),
    )
    assert Selection(domain).count() == 19


def test_the_first_screen_makes_a_domain_named_after_the_file(web):
    for _ in range(2):
        web.post(reverse("start-file"), {"files": files(heat_pumps=PLAIN)})
    assert sorted(Domain.objects.values_list("name", flat=True)) == ["Heat pumps", "Heat pumps 2"]


@pytest.mark.parametrize(("content", "message"), [(b"", "is empty"), (b"%PDF-1.7", "is not a table")])
def test_a_refused_first_file_leaves_nothing(web, tmp_path, content, message):
    response = web.post(reverse("start-file"), {"files": files(notes=content)})
    assert [message in str(said) for said in get_messages(response.wsgi_request)] == [True]
    assert not Domain.objects.exists()
    assert not list((tmp_path / "waiting").iterdir())


def test_ambiguous_dates_hold_a_file_back_until_they_are_answered(web, domain, upload):
    check = upload(march=SWEDISH.format(1)).url
    assert "3 Apr 2026 (day first)" in web.get(check).text
    assert web.post(check, ANSWERS).status_code == 200
    assert not Batch.objects.exists()
    web.post(check, ANSWERS | {"date_order": "dmy"})
    run_imports()
    assert domain.articles.get().published == datetime(2026, 4, 3, 6, 15, tzinfo=UTC)


def test_a_saved_layout_serves_waiting_and_later_files_until_it_is_forgotten(web, domain, upload):
    proven = SWEDISH.replace("03/04", "13/04")
    web.post(upload(a=proven.format(1), b=proven.format(2)).url, ANSWERS)
    upload(c=proven.format(3))
    assert "The layout saved from b.csv is used." in Batch.objects.latest("pk").notes
    assert {article.published.hour for article in domain.articles.all()} == {6}
    assert (domain.articles.count(), Upload.objects.count()) == (3, 0)
    web.post(reverse("import-forget", args=[domain.slug, SavedLayout.objects.get().pk]))
    upload(d=proven.format(4))
    assert Upload.objects.get().name == "d.csv"


def test_a_saved_layout_does_not_settle_another_files_date_order(web, domain, upload):
    web.post(upload(waiting=SWEDISH.format(1), uk=SWEDISH.format(2)).url, ANSWERS | {"date_order": "dmy"})
    SavedLayout.objects.update(options=SavedLayout.objects.get().options | {"date_order": "dmy"})  # As once saved.
    assert "Which day is “03/04/2026 08:15”?" in web.get(upload(us=SWEDISH.format(3)).url).text
    assert sorted(Upload.objects.values_list("name", flat=True)) == ["us.csv", "waiting.csv"]


def test_a_guessed_encoding_is_shown_and_can_be_put_right(web, domain, upload):
    check = upload(russian="title\nПривет мир".encode("cp1251")).url
    assert "is shown as <strong>Cyrillic" in (page := web.get(check).text)
    assert "<q>Привет мир</q>" in page
    assert "not written in utf-8" in web.post(check, {"encoding": "utf-8"}, headers={"HX-Request": "true"}).text
    web.post(check, {"encoding": "cp1251", "remember": "on"})
    upload(same="title\nЧайник сломался".encode("cp1251"), other="title\nCafé Müller’s kettle".encode("cp1252"))
    assert sorted(domain.articles.values_list("title", flat=True)) == ["Привет мир", "Чайник сломался"]
    assert Upload.objects.get().name == "other.csv"


def test_two_dates_hold_a_file_back_until_one_is_chosen(web, domain, upload):
    check = upload(a="text,date,created_at\nIt leaks,2026-01-05,2026-03-01").url
    assert "created_at (such as 2026-03-01)" in web.get(check).text
    assert web.post(check, {}).status_code == 200
    web.post(check, {"published": "created_at"})
    run_imports()
    assert str(domain.articles.get().day) == "2026-03-01"


def test_the_preview_lists_the_joined_columns_in_full(web, upload):
    questions = [
        f"Thinking of the last time that you used the kettle, what about its {part}?" for part in ("lid", "cord")
    ]
    content = ",".join(f'"{name}"' for name in questions) + "\nIt is far too loose,It is far too short"
    page = web.get(upload(a=content).url).text
    assert "2 columns (recognised)" in page
    assert all(f"<li>{name}</li>" in page for name in questions)


def test_the_preview_says_why_a_file_is_undated_and_which_zone_it_assumes(web, domain, upload):
    Domain.objects.update(time_zone="America/New_York")
    page = web.get(upload(a="text,date\nIt leaks,2 weeks ago").url).text
    assert "“date” holds “2 weeks ago”, which is no full date." in page
    page = web.get(upload(b="text,date\nIt leaks,2026-03-01 00:30").url).text
    assert "1 Mar 2026, 00:30" in page
    assert "read in the zone America/New_York." in page


def test_a_file_keeps_its_brand_while_it_waits(web, domain, upload):
    about = source_brands.choice_named(domain, "Voltra")
    assert "All about " in web.get(reverse("imports", args=[domain.slug])).text
    web.post(upload({"brand": about, "check": "on"}, a="text,rating\nIt leaks,1").url, {})
    run_imports()
    source = domain.sources.get()
    assert (source.brand.chosen, source_brands.choice_of(domain, source.brand)) == (True, about)
    assert domain.articles.get().rating == 1


def test_going_back_to_an_imported_files_preview_leads_to_its_account(web, domain, upload):
    check = upload({"check": "on"}, a=PLAIN).url
    web.post(check, {})
    for response in (web.get(check, follow=True), web.post(check, {}, follow=True)):
        assert "no longer waiting for a check" in response.text
    assert Batch.objects.count() == 1


def test_a_refused_upload_names_no_option_of_the_command(upload):
    (said,) = get_messages(upload(picture=b"\x89PNG\r\n\x1a\n" + bytes(range(256))).wsgi_request)
    assert "is not a table" in str(said)
    assert "--" not in str(said)


def test_a_waiting_file_can_be_discarded(web, domain, upload):
    upload(a=SWEDISH)
    waiting = Upload.objects.get()
    web.post(reverse("import-discard", args=[domain.slug, waiting.pk]))
    assert not Upload.objects.exists()
    assert not waiting.path.exists()


def test_a_waiting_file_goes_with_its_row(domain, upload):
    upload(a=SWEDISH, b=SWEDISH)
    gone, kept = Upload.objects.order_by("pk")
    for waiting in (gone, kept):
        os.utime(waiting.path, (0, 0))
    Upload.objects.filter(pk=gone.pk).delete()  # As deleting its domain does.
    assert not finish([CLEAR_OUT], Job.objects.all())
    assert (gone.path.exists(), kept.path.exists()) == (False, True)


def test_undo_takes_out_only_what_that_file_alone_supplied(web, domain, upload):
    upload(a=PLAIN, b=PLAIN + "Kettle recall,https://a.example/3,2026-11-10\n")
    web.post(reverse("import-undo", args=[domain.slug, domain.sources.get(name="b.csv").pk]))
    assert "Being undone" in web.get(reverse("imports", args=[domain.slug])).text
    run_imports()
    assert [article.title for article in Selection(domain).articles()] == ["Kettle launch"]


@pytest.mark.browser
def test_an_unknown_file_is_corrected_in_the_preview(page, domain):
    from playwright.sync_api import expect

    page.goto(reverse("imports", args=[domain.slug]))
    page.get_by_label("Files", exact=True).set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": SWEDISH.encode()}
    )
    page.get_by_role("button", name="Import").click()
    page.get_by_label("4 Mar 2026 (month first)").click()
    expect(page.get_by_role("cell", name="4 Mar 2026, 08:15")).to_be_visible()
    page.get_by_label("Time zone").select_option("Europe/Stockholm")
    expect(page.get_by_role("cell", name="4 Mar 2026, 07:15")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Files like a.csv")).to_be_visible()


def test_the_first_screen_asks_for_a_files_name_channel_and_zone(web):
    shown = web.get(reverse("start")).text
    assert all(f'id="file_{name}"' in shown for name in ("name", "usual_channel", "zone"))
