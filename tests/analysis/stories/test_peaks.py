from datetime import date, timedelta

from django.utils import timezone

from socialminer.analysis.stories import edits
from socialminer.analysis.topics.window_size import advise_window
from socialminer.analysis.volume.notes import notices_in
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.analysis.volume.timeline import bar_on
from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.select.selection import Selection
from tests.factories import START, add, analyse, record
from tests.story_examples import about, chatter, story_of


def test_every_split_of_a_peak_sums_to_it_and_opens_lists_of_that_length(domain):
    recall = about("recall", [12] * 16 + [13] * 12)
    add(domain, [*chatter(range(20), 4), *recall[:20], *about("merger", [12] * 5)])
    add(domain, [*recall[10:], *about("strike", [0, 19])], source="vendor.csv")
    analyse(domain)
    (peak,) = peaks_in(Selection(domain))
    assert (peak.start, peak.end, peak.count) == (date(2024, 1, 14), date(2024, 1, 15), 41)
    for parts in (peak.parts, peak.by_story(1), peak.by_source, peak.by_copies):
        assert len(parts) > 1
        assert sum(part.count for part in parts) == peak.selection.count() == 41
        assert all(part.selection.count() == part.count for part in parts)
    assert peak.explanation == (
        f"41 mentions in 2 days, 5.0 times the usual 8. Mostly “{story_of(domain, 'recall')}” (28). "
        "file.csv supplied 80%. 20 (49%) are copies of earlier articles."
    )

    edits.mute_story(story_of(domain, "recall"))
    (peak,) = peaks_in(Selection(domain, start=date(2024, 1, 15)))
    assert sum(part.count for part in peak.by_story()) == peak.count == 16
    assert peak.by_story()[-1].count >= 12


def test_a_filtered_selection_has_a_level_of_its_own(domain):
    add(domain, [*chatter(range(20), 30), *about("recall", [15] * 7)])
    assert peaks_in(Selection(domain)) == []
    (peak,) = peaks_in(Selection(domain, query="aria", start=date(2024, 1, 16)))
    assert peak.sentence.startswith("7 mentions, where there are usually none.")


def test_one_stray_old_date_does_not_make_the_start_a_peak(domain):
    add(domain, [record("Misdated", -900), *chatter(range(12), 7)])
    assert peaks_in(Selection(domain)) == []
    assert bar_on(Selection(domain), START.date() - timedelta(895)).count is None


def test_a_busy_file_s_empty_days_are_blank_unless_they_are_its_weekends(domain):
    add(domain, chatter([day for day in range(35) if day % 7 not in (4, 5) and day != 16], 10))
    days = [bar_on(Selection(domain), START.date() + timedelta(day)) for day in range(15, 21)]
    assert [day.count for day in days] == [10, None, 10, 0, 0, 10]
    assert days[3].usual < 1


def test_today_is_incomplete_and_does_not_lower_the_level(domain):
    now = timezone.now()
    rows = [record(f"Post {day} {n}", published=now - timedelta(days=day)) for day in range(1, 9) for n in range(20)]
    add(domain, [*rows, record("Early", published=now)])
    today = bar_on(Selection(domain), domain.today())
    assert (today.count, round(today.usual), today.incomplete) == (1, 20, True)


def test_a_peak_made_by_an_import_says_so(domain):
    add(domain, chatter(range(10), 4), source="january.csv")
    add(domain, chatter(range(10, 20), 4), source="february.csv")
    assert notices_in(Selection(domain)) == []
    add(domain, about("recall", [12, 13] * 15), source="vendor.csv")
    (peak,) = peaks_in(Selection(domain))
    assert [notice.text for notice in peak.notices] == ["The import of vendor.csv begins here and adds 30 articles."]


def test_a_query_edit_is_noticed(domain):
    set_query(domain, "kettle")
    set_query(domain, "kettle OR toaster", reason="toasters too")
    assert [notice.day for notice in notices_in(Selection(domain))] == [domain.today()]


def test_a_quiet_domain_is_advised_a_longer_window(domain):
    add(domain, chatter(range(20), 8))
    advice = advise_window(domain)
    assert (advice.window_days, advice.step_days) == (14, 7)
    update_domain(domain, window_days=14, step_days=7)
    assert advise_window(domain) is None
