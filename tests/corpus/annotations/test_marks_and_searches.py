import pytest

from socialminer.accounts.models import User
from socialminer.corpus.annotations import marks, searches
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.worker import work_off
from tests.factories import add, record


def titles(selection):
    return sorted(selection.articles().values_list("title", flat=True))


def ids(domain, query=""):
    return list(Selection(domain, query=query).articles().values_list("pk", flat=True))


@pytest.fixture
def catch_up(domain, monkeypatch):
    """Runs the workbench's job, and not the analysis."""
    from socialminer.corpus.annotations import work

    monkeypatch.setattr("socialminer.jobs.worker.planners", lambda: [work.plan])

    def run():
        assert not work_off(domain.pk)

    return run


def test_read_marks_are_each_users_own(domain):
    ann, bo = User.objects.create_user("ann"), User.objects.create_user("bo")
    add(domain, [record("One"), record("Two")])
    for _ in range(2):
        marks.set_read(ids(domain, "one"), ann)
    assert titles(Selection(domain, unread=ann.pk)) == ["Two"]
    assert titles(Selection(domain, unread=bo.pk)) == ["One", "Two"]


def test_a_category_tags_old_and_new_articles_and_yields_to_the_analyst(domain, catch_up):
    add(domain, [record("Price cut"), record("Price of fame"), record("Costly repair")])
    tag = searches.save_search(Selection(domain, query="pric*"), "Price", tagging=True).tag
    catch_up()
    marks.remove_tag(domain, ids(domain, "fame"), "price")
    marks.add_tag(domain, ids(domain, "costly"), "PRICE")
    add(domain, [record("Prices rise", day=9)])
    catch_up()
    assert titles(Selection(domain, tag=tag.pk)) == ["Costly repair", "Price cut", "Prices rise"]

    searches.save_search(Selection(domain, query="price"), "price", tagging=True, replace=True)
    catch_up()
    assert titles(Selection(domain, tag=tag.pk)) == ["Costly repair", "Price cut"]


def test_a_category_takes_no_filter_that_changes_by_itself(domain):
    with pytest.raises(UserError, match="category"):
        searches.save_search(Selection(domain, query="price", starred=True), "Price", tagging=True)


def test_marks_survive_when_two_rows_turn_out_to_be_one_article(domain, catch_up):
    ann = User.objects.create_user("ann")
    add(domain, [record("First", url="https://example.com/a"), record("Second", vendor_id="v:1")])
    marks.set_starred(ids(domain, "second"))
    marks.add_note(ids(domain, "second"), "Call them", ann)
    tag = marks.add_tag(domain, ids(domain), "Key")
    add(domain, [record("First", url="https://example.com/a", vendor_id="v:1")])
    catch_up()
    assert Selection(domain).count() == Selection(domain, starred=True, noted=True, tag=tag.pk).count() == 1
