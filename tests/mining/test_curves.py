import pytest

from socialminer.mining.curves import is_event, state_of
from socialminer.mining.stories.identity import reuse_ids


def test_an_event_stays_one_despite_a_few_follow_ups():
    assert is_event({0: 30, 1: 20, 2: 5, 20: 2, 40: 1})
    assert not is_event(dict.fromkeys(range(0, 30, 4), 1))


@pytest.mark.parametrize(
    ("counts", "state"),
    [
        ([5, 9], "new"),
        ([2] * 12 + [6] * 4, "rising"),
        ([9] + [0] * 30 + [5], "rising"),
        ([2] * 12 + [3, 2, 2, 3], "steady"),
        ([100] * 12 + [115] * 4, "steady"),
        ([1, 0, 0, 0] * 4, "steady"),
        ([40, 30, 9, 4, 2, 1, 1], "fading"),
        ([3] + [0] * 30, "fading"),
    ],
)
def test_the_state_follows_the_latest_days(counts, state):
    assert state_of(dict(enumerate(counts)), 0, len(counts) - 1, span=4) == state


def test_an_id_goes_to_the_largest_part_of_its_story_and_never_by_a_stray_article():
    before = {1: 7, 2: 7, 3: 7, 4: 7, 5: 7, 6: 8, 10: 8, 11: 8, 12: 8}
    now = {1: -1, 2: -1, 3: -2, 4: -2, 5: -2, 6: -3, 7: -3, 8: -3, 10: 0, 11: 0, 12: 0}
    assert reuse_ids(now, before, taken=()) == {-2: 7}
    assert reuse_ids(now, before, taken={7}) == {}
