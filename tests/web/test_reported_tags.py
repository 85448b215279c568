"""A tag reaches a report only if it was chosen for that."""

import pytest
from django.urls import reverse

from socialminer.corpus.annotations.marks import add_tag
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.select.selection import Selection
from socialminer.reports.design import Design
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.shares import categories
from tests.factories import add, analyse, record


@pytest.fixture
def working_tag(domain):
    add(domain, [record(f"Kettle {word}") for word in ("lawsuit", "fire", "recall", "price")])
    return add_tag(domain, list(domain.articles.order_by("pk").values_list("pk", flat=True)[:3]), "Legal risk")


def reported(domain):
    return [bar.label for panel in categories(Facts(Selection(domain), Design())) for bar in panel.main[0].bars]


def test_a_working_tag_is_reported_only_while_it_is_ticked(domain, web, working_tag):
    assert reported(domain) == []
    for form, expected in (({"reported": "on"}, ["Legal risk"]), ({}, [])):
        page = web.post(reverse("report-tag", args=[domain.slug, working_tag.pk]), form, follow=True)
        assert "Show Legal risk in reports" in page.text
        assert reported(domain) == expected


def test_a_saved_search_makes_a_category_but_does_not_expose_a_working_tag(domain, working_tag):
    save_search(Selection(domain, query="price"), "Prices", tagging=True)
    save_search(Selection(domain, query="lawsuit"), "Legal risk", tagging=True)
    analyse(domain)
    assert reported(domain) == ["Prices"]
