import json
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import lxml.html
import pytest
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.analysis.stories.work import SELECTION_TOPICS
from socialminer.corpus.select.selection import Selection
from tests.factories import add, analyse, record
from tests.story_examples import about, articles_about, chatter, story_of


@pytest.fixture
def kettles(domain):
    add(domain, [*chatter(range(-14, 20), 2), *about("recall", [12] * 16 + [13] * 9), *about("strike", range(20))])
    analyse(domain)
    return domain


def url(name, domain, *arguments):
    return reverse(name, args=[domain.slug, *arguments])


def read(response):
    assert response.status_code == 200
    return lxml.html.fromstring(response.content)


def count_at(domain, address):
    return Selection.from_params(domain, dict(parse_qsl(urlsplit(address).query))).count()


def test_a_domain_opens_on_its_latest_thirty_days_stacked_by_story(web, kettles):
    response = web.get(url("overview", kettles))
    selection = response.context["selection"]
    assert (selection.start, selection.end) == (date(2023, 12, 23), date(2024, 1, 21))
    figure = json.loads(read(response).xpath("//figure/script")[0].text)
    bars = [trace for trace in figure["data"] if trace["type"] == "bar"]
    assert (bars[0]["name"], bars[-1]["name"]) == (story_of(kettles, "recall").name, "Other")
    assert sum(sum(trace["y"]) for trace in bars) == selection.count()
    assert all(count_at(kettles, trace["customdata"][20]) == trace["y"][20] for trace in bars)
    assert "times the usual" in read(response).xpath("string(//ol[@class='chart-marks'])")


def test_every_number_opens_a_list_of_that_length(web, kettles):
    pages = [url(name, kettles) for name in ("overview", "stories", "peaks")]
    pages += [
        url("story", kettles, story_of(kettles, "strike").pk),
        url("peak", kettles) + "?from=2024-01-14&to=2024-01-15",
    ]
    for address in pages:
        checked = 0
        for link in read(web.get(address)).xpath(f"//main//a[starts-with(@href, '{url('explore', kettles)}?')]"):
            text = link.xpath("string(strong | *[@class='number'])") or link.text_content()
            if (number := text.removesuffix(" mentions").replace(",", "")).isdecimal() and "chip" not in link.classes:
                assert count_at(kettles, link.get("href")) == int(number)
                checked += 1
        assert checked, address


def test_pages_of_an_empty_domain_say_so(web, domain):
    for name in ("overview", "stories", "peaks", "peak", "edits", "selection-topics"):
        assert read(web.get(url(name, domain))).find_class("empty"), name


def test_odd_periods_and_stray_dates_break_no_page(web, kettles):
    add(kettles, [record("Misdated", -19000), record("Undated", published=None)], source="odd.csv")
    story = url("story", kettles, story_of(kettles, "recall").pk)
    for address in (story, *(url(name, kettles) for name in ("overview", "stories", "peaks", "peak"))):
        for period in ("", "from=0001-01-01&to=9999-12-31", "from=9999-12-31", "to=0001-01-01", "q=zeppelin"):
            assert web.get(f"{address}?{period}").status_code == 200, (address, period)


def test_edits_are_made_and_undone_through_the_pages(web, kettles):
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    article = articles_about(kettles, "recall").first()
    done = web.post(url("rename-story", kettles, recall.pk), {"name": "<b>Aria</b>"}, follow=True)
    assert read(done).xpath("string(//h1)") == "<b>Aria</b>"
    assert not read(done).xpath("//main//b")

    web.post(url("split-story", kettles, strike.pk), {"name": "Pay", "words": "pay"})
    pay = kettles.stories.get(name="Pay")
    assert web.get(url("merge-story", kettles, pay.pk), {"name": "aria"}).context["choices"] == [recall]
    web.post(url("merge-story", kettles, pay.pk), {"to": recall.pk})
    assert web.get(url("story", kettles, pay.pk)).url == url("story", kettles, recall.pk)

    chooser = web.post(url("ticked-articles", kettles), {"article": article.pk, "move": ""}, follow=True)
    assert strike in chooser.context["choices"]
    web.post(url("move-articles", kettles), {"article": article.pk, "to": strike.pk})
    assert strike.articles.contains(article)

    total = Selection(kettles).count()
    web.post(url("ticked-articles", kettles), {"article": article.pk, "hide": ""})
    web.post(url("hide-outlet", kettles, articles_about(kettles, "strike").first().outlet_id))
    web.post(url("mute-story", kettles, strike.pk))
    web.post(url("edits", kettles), {"words": "Brewlux"})
    assert Selection(kettles).count() == total - 2
    assert [row.story for row in web.get(url("stories", kettles), {"show": "muted"}).context["rows"]] == [strike]

    forms = read(web.get(url("edits", kettles))).xpath("//form[contains(@action, '/undo/')]/@action")
    assert len(forms) == 8
    for action in forms:
        web.post(action)
    assert Selection(kettles).count() == total
    assert (story_of(kettles, "recall").name, story_of(kettles, "strike")) == (recall.name, strike)


def test_a_viewer_is_offered_no_edit(client_as, kettles):
    story = read(client_as(Role.VIEWER).get(url("story", kettles, story_of(kettles, "recall").pk)))
    assert not story.xpath("//main//form[@method='post']")


def test_a_note_is_pinned_to_the_chart_and_removed(web, kettles):
    web.post(url("pin-note", kettles), {"day": "2024-01-10", "text": "Price rise announced"})
    assert "Price rise announced" in web.get(url("overview", kettles)).text
    web.post(url("unpin-note", kettles, kettles.day_notes.get().pk))
    assert "Price rise announced" not in web.get(url("overview", kettles)).text


def test_a_quiet_domain_takes_the_advised_window(web, kettles):
    assert "A longer window would suit" in web.get(url("overview", kettles)).text
    web.post(url("take-window-advice", kettles))
    assert "A longer window would suit" not in web.get(url("overview", kettles)).text


def test_topics_are_found_in_a_selection_and_one_is_kept_as_a_story(web, kettles):
    filters = "?from=2024-01-05&q=leeds+OR+aria"
    assert "Finding topics" in web.post(url("selection-topics", kettles) + filters, follow=True).text
    analyse(kettles, also=[SELECTION_TOPICS])
    topics = list(web.get(url("selection-topics", kettles) + filters).context["page"])
    assert [len(topic.articles) for topic in topics] == [25, 17]
    assert web.get(url("selection-topic", kettles, 2) + filters).context["reading"].total == 17
    web.post(url("selection-topic", kettles, 2) + filters, {"name": "Late strike"})
    assert kettles.stories.get(name="Late strike").articles.count() == 17


@pytest.mark.browser
def test_a_peak_leads_to_its_story_which_is_renamed(page, kettles):
    page.goto(url("overview", kettles))
    page.locator(".chart[data-drawn]").wait_for()
    page.get_by_role("link", name="times the usual").click()
    page.locator("table").get_by_role("link", name=story_of(kettles, "recall").name).click()
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("Name", exact=True).fill("The Aria affair")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="The Aria affair").wait_for()
    assert story_of(kettles, "recall").name == "The Aria affair"


def test_an_archive_that_ends_in_a_trickle_opens_on_its_whole_period(web, domain):
    add(domain, [*chatter(range(40), 5), record("A straggler", 100)])
    assert web.get(url("overview", domain)).context["count"] == 201


def test_renaming_offers_the_name_that_its_articles_would_give_a_story(web, kettles):
    story = story_of(kettles, "recall")
    web.post(url("rename-story", kettles, story.pk), {"name": "Something else"})
    (offered,) = read(web.get(url("suggest-story-name", kettles, story.pk))).xpath("//button/@value")
    assert "recall" in offered.lower()


def test_a_note_starts_on_a_charted_day_and_says_when_it_is_on_no_chart(web, kettles):
    assert read(web.get(url("peaks", kettles))).xpath("//input[@name='day']/@value") == ["2024-01-21"]
    answer = web.post(url("pin-note", kettles), {"day": "2031-05-01", "text": "Launch"}, follow=True).text
    assert "is on none of them" in answer
    assert "is pinned" not in answer


def test_a_note_is_kept_from_reports_unless_ticked_and_can_be_changed(web, kettles):
    web.post(url("pin-note", kettles), {"day": "2024-01-10", "text": "Price rise"})
    note = kettles.day_notes.get()
    assert not note.in_reports
    web.post(url("change-note", kettles, note.pk), {"day": "2024-01-11", "text": "Price cut", "in_reports": "on"})
    assert kettles.day_notes.values_list("day", "text", "in_reports").get() == (date(2024, 1, 11), "Price cut", True)


def test_a_story_opens_on_the_period_and_count_that_led_to_it(web, kettles):
    listing = web.get(url("stories", kettles), {"from": "2024-01-03", "to": "2024-01-08"})
    row = listing.context["rows"][0]
    story = web.get(read(listing).xpath("//table//a[@class='item-title']/@href")[0])
    assert (story.context["row"].count, story.context["row"].state) == (row.count, row.state)
    assert row.count < story_of(kettles, "strike").articles.count()
    (rename,) = read(story).xpath("//form[contains(@action, '/rename/')]/@action")
    assert web.post(rename, {"name": "Walkout"}, follow=True).context["row"].count == row.count


def test_topics_say_why_they_open_before_the_data_ends(web, kettles):
    assert "These are the latest topics" not in web.get(url("topics", kettles), follow=True).text
    add(kettles, chatter(range(40, 50), 1), source="later.csv")
    analyse(kettles)
    text = " ".join(read(web.get(url("topics", kettles), follow=True)).text_content().split())
    assert "These are the latest topics. The 10 later mentions, up to 20 Feb 2024, form none" in text


def test_each_top_button_ticks_as_many_terms_as_it_says(web, kettles):
    links = read(web.get(url("run", kettles, "2024-01-13"), follow=True)).xpath("//li[@class='topic']//h2/a/@href")
    assert links
    for address in links:
        for button in read(web.get(address)).xpath("//a[starts-with(., 'Top ')]"):
            ticked = read(web.get(address + button.get("href"))).xpath("//input[@name='term'][@checked]")
            assert button.text == f"Top {len(ticked)}"


def test_a_trend_keeps_its_unit_and_its_label_when_it_is_drawn_again(web, kettles):
    run = read(web.get(url("run", kettles, "2024-01-13"), follow=True))
    address = web.get(run.xpath("//a[contains(@href, '/trend/') and contains(@href, '/topics/')]/@href")[0]).url
    (form,) = read(web.get(f"{address}&unit=month")).xpath("//main//form[@role='search']")
    again = web.get(url("trend", kettles), dict(form.form_values())).context
    assert again["volume"].unit == "month"
    assert "(" in again["terms"]
    assert "(" not in again["lines"][0].name
