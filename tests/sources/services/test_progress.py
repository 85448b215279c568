from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.sources.services.polling import PollProgress, SearchLog, Span, merged, without

SPANS = st.tuples(st.integers(0, 60), st.integers(0, 15)).map(lambda pair: Span(pair[0], pair[0] + pair[1]))


def seconds(spans):
    return {second for span in spans for second in range(span.start, span.end)}


@settings(derandomize=True)
@given(SPANS, st.lists(SPANS, max_size=6), st.integers(0, 5))
def test_the_gaps_hold_all_that_was_not_read(wanted, read, overlap):
    unread = seconds([wanted]) - seconds(read)
    assert seconds(without(wanted, read)) == unread
    assert seconds(SearchLog(merged(read)).gaps(wanted, 0)) == unread
    assert unread <= seconds(SearchLog(merged(read)).gaps(wanted, overlap)) <= seconds([wanted])


def test_a_gap_takes_the_cursor_of_the_stretch_after_it():
    log = SearchLog([Span(0, 20), Span(50, 80, "page 3")])
    assert log.gaps(Span(0, 100), overlap=5) == [Span(75, 100), Span(15, 50, "page 3")]


def test_only_what_every_search_read_in_full_is_covered():
    progress = PollProgress(["a", "b"], {}, "")
    progress.logs["a"] = SearchLog([Span(0, 100)], capped=[Span(60, 70)])
    progress.logs["b"] = SearchLog([Span(40, 100)])
    assert PollProgress(["a", "b"], progress.position(), "").covered(Span(0, 100)) == [Span(40, 60), Span(70, 100)]
    assert PollProgress(["a", "b"], progress.position(), "de").covered(Span(0, 100)) == []
