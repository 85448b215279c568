import random

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from socialminer.corpus.select.export import public_ids
from tests.factories import add, record

FILES = {
    "a.csv": [record("Only here", local_id="7"), record("First", local_id="1", url="https://a.example/1")],
    "b.csv": [record("Second", local_id="1"), record(text="Thanks", author="Ann"), record(text="Thanks", author="Bo")],
}


def ids_after(name, step):
    domain = create_domain(first_team(), name)
    for source in list(FILES)[::step]:
        add(domain, FILES[source][::step], source=source)
    ids = public_ids(domain, domain.articles.all())
    assert all(public_ids(domain, domain.articles.filter(pk=pk)) == {pk: one} for pk, one in ids.items())
    return {
        (title, author): ids[pk] for pk, title, author in domain.articles.values_list("pk", "title", "author__name")
    }


def test_ids_are_unique_whatever_the_order_of_arrival_or_the_selection(db):
    forwards = ids_after("Forwards", 1)
    assert forwards == ids_after("Backwards", -1)
    assert len(set(forwards.values())) == 5
    assert forwards["Only here", None] == "7"
    assert "1" not in forwards.values()


def test_long_ids_that_begin_alike_are_told_apart(db):
    domain, start = create_domain(first_team(), "Long"), random.Random(0).randbytes(4000).hex()
    add(domain, [record("First", local_id=f"{start}1"), record("Second", local_id=f"{start}2")])
    assert sorted(public_ids(domain, domain.articles.all()).values()) == [f"{start}1", f"{start}2"]
