import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from socialminer.corpus.db import follow_growth, refresh_statistics
from tests.factories import add, record


def analyses(before, after):
    with CaptureQueriesContext(connection) as queries:
        follow_growth(before, after)
    return any(query["sql"] == "ANALYZE" for query in queries)


def test_a_small_domain_does_not_make_sqlite_read_the_whole_store(domain):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL reads only a sample")
    assert analyses(0, 500)
    add(domain, [record(f"Kettle {n}", local_id=str(n)) for n in range(2100)])
    refresh_statistics()
    assert not analyses(0, 500)
    assert analyses(500, 2100)
