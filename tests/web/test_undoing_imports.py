from django.urls import reverse
from lxml import html

from socialminer.corpus.annotations.marks import add_note, set_starred
from socialminer.corpus.models import Batch
from socialminer.corpus.select.selection import Selection
from tests.corpus.test_lasting_work import REVIEWS, read, work_off_imports


def words(response):
    return " ".join(html.fromstring(response.text).text_content().split())


def test_undoing_a_repeated_upload_leaves_the_first(web, domain):
    first, again = read(domain), read(domain)
    page = html.fromstring(web.get(reverse("imports", args=[domain.slug])).text)
    [action] = page.xpath("//form[contains(., 'Undo')]/@action")
    assert action == reverse("import-remove", args=[domain.slug, again.pk])
    assert "only its line was removed" in web.post(action, follow=True).text
    work_off_imports(domain)
    assert (list(Batch.objects.all()), Selection(domain).count()) == ([first], 5)


def test_an_upload_that_supplied_articles_is_never_removed_as_a_mere_line(web, domain):
    first = read(domain)
    read(domain)
    response = web.post(reverse("import-remove", args=[domain.slug, first.pk]))
    assert (response.url, Selection(domain).count()) == (reverse("import-undo", args=[domain.slug, first.source_id]), 5)


def test_undo_says_first_what_will_go(web, domain):
    source = read(domain).source
    read(domain)
    read(domain, b"".join(REVIEWS.splitlines(keepends=True)[:2]))
    ids = list(domain.articles.values_list("pk", flat=True))
    add_note(ids, "Read this", web.user)
    set_starred([max(ids)])
    address = reverse("import-undo", args=[domain.slug, source.pk])
    said = words(web.get(address))
    assert "4 articles that only this file supplied" in said
    assert "1 article that another source also supplied will stay" in said
    assert "uploaded 2 times" in said
    assert "4 notes and 1 star" in said
    web.post(address)
    work_off_imports(domain)
    assert (Selection(domain).count(), domain.articles.count()) == (1, 5)
    assert "taken out already" in web.post(address, follow=True).text
