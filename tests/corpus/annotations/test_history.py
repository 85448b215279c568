import pytest

from socialminer.corpus import brands, queries
from socialminer.corpus.domains import set_query
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from tests.factories import add, record

COLLECTED = ["Jaguar car", "Jaguar cub", "Jag sale", "Rover car"]


@pytest.fixture(autouse=True)
def articles(domain):
    set_query(domain, "jaguar")
    unseen = [record(title, matched_by_source=True) for title in ("New model", "Zoo cub")]
    add(domain, [*map(record, COLLECTED), *unseen], source="service", kind="gdelt", filtered=True)
    add(domain, [record("Imported cub"), record("Imported jaguar")])


def titles(selection):
    return set(selection.articles().values_list("title", flat=True))


def save(draft, **options):
    """Saves the draft, and checks that the result is what its preview showed."""
    everything = Selection(draft.domain)
    before, leaving, arriving = titles(everything), titles(draft.leaving), titles(draft.arriving)
    edit = queries.save_draft(draft, reason="Noise", by=None, **options)
    assert titles(everything) == before - leaving | arriving
    assert (edit.left, edit.arrived) == (len(leaving), len(arriving))
    assert sum(everything.daily_counts().values()) == everything.count()
    return leaving, arriving


def test_the_preview_is_the_result(domain):
    moved = save(queries.draft_of(domain, "(jaguar OR jag) NOT cub", with_imports=False))
    assert moved == ({"Jaguar cub", "Zoo cub"}, {"Jag sale"})


def test_restoring_brings_the_articles_back_imports_too(domain):
    original = titles(Selection(domain))
    leaving, _ = save(queries.draft_of(domain, "jaguar NOT cub", with_imports=True))
    assert "Imported cub" in leaving
    save(queries.draft_of_version(domain, 1))
    assert titles(Selection(domain)) == original
    assert save(queries.draft_of_version(domain, 2))[0] == leaving
    assert [version.number for version in queries.versions(domain)] == [4, 3, 2, 1]


def test_without_a_recount_only_new_articles_are_judged(domain):
    before = titles(Selection(domain))
    queries.save_draft(queries.draft_of(domain, "jaguar -cub", with_imports=False), reason="x", by=None, recount=False)
    add(domain, [record("Another jaguar cub")], source="service", kind="gdelt")
    assert titles(Selection(domain)) == before
    assert "not recounted" in queries.chart_notes(domain)[0][1]


@pytest.mark.parametrize(
    ("text", "reason", "hint"), [("jaguar", "x", "nothing to save"), ("", "x", "takes a query"), ("jag", " ", "reason")]
)
def test_refusals(domain, text, reason, hint):
    with pytest.raises(UserError, match=hint):
        queries.save_draft(queries.draft_of(domain, text, with_imports=False), reason=reason, by=None)


def test_rivals_share_the_exclusions_and_leave_the_mentions_alone(domain):
    before = titles(Selection(domain))
    rival = brands.save_rival(domain, "Rover", "rover OR jag")
    assert titles(Selection(domain)) == before
    save(queries.draft_of(domain, "jaguar NOT sale", with_imports=False))
    assert titles(Selection(domain, brand=str(rival.pk))) == {"Rover car"}
    assert brands.collection_queries(domain)[1] == (str(rival.pk), "Rover", "(rover OR jag) NOT sale")
    with pytest.raises(UserError, match="all of “Rover”"):
        queries.draft_of(domain, "jaguar -rover -jag", with_imports=False).check()


def test_only_an_edit_to_one_brands_own_words_is_one_sided(domain):
    rival = brands.save_rival(domain, "Rover", "rover")
    save(queries.draft_of(domain, "jaguar NOT cub", with_imports=False))
    assert queries.one_sided_edits(domain, domain.today()) == []
    brands.save_rival(domain, "Rover", "rover OR landrover", rival)
    assert queries.one_sided_edits(domain, domain.today()) == [(domain.today(), "Rover")]
