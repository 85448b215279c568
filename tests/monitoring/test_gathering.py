import errno
import threading

import pytest

from socialminer.monitoring.gathering import UnexpectedError, gather


def results_of(items, fetch):
    return dict(pair for arrived in gather(items, lambda item: item[0], fetch, 8) for pair in arrived)


def test_hosts_are_asked_side_by_side_and_each_in_order():
    both, order = threading.Barrier(2, timeout=10), []

    def fetch(item):
        both.wait()
        order.append(item)
        return item.upper()

    assert results_of(["a1", "b1", "a2", "b2"], fetch) == {"a1": "A1", "b1": "B1", "a2": "A2", "b2": "B2"}
    assert sorted(order[:2]) == ["a1", "b1"]


def test_an_unforeseen_error_is_one_item_s_and_its_words_stay_in_the_log():
    results = results_of(["a1", "as3cret", "a3"], lambda item: int(item[1:]))
    assert (results["a1"], results["a3"], type(results["as3cret"])) == (1, 3, UnexpectedError)
    assert "s3cret" not in str(results["as3cret"])


def test_a_full_disk_is_no_verdict_on_an_item():
    def fetch(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        results_of(["a1"], fetch)
