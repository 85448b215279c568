"""What only a whole file can tell about a row."""

import pytest

from socialminer.corpus.ingest.keys import address_key
from socialminer.sources.files.reader import read_file

PAGE = "https://shop.example/kettle"


def has_address(rows):
    return [address_key(row) is not None for row in rows]


@pytest.mark.parametrize(
    ("content", "stay_apart"),
    [
        (f"author,title,text,url\nann,Great,Love it,{PAGE}\nbob,Great,It leaks,{PAGE}", True),
        (f"text,url\nLove it,{PAGE}\nIt leaks,{PAGE}\nToo loud,{PAGE}", True),
        (f"author,title,url\nann,Kettle,{PAGE}\nbob,A kettle,{PAGE}", False),
        (f"author,title,text,url\nann,Kettle,One snippet,{PAGE}\nAnn,Kettles,Another,{PAGE}", False),
        (f"title,text,url\nKettle,One,{PAGE}\nKettle,Two,{PAGE}\nKettle,Three,{PAGE}", False),
    ],
)
def test_an_address_where_several_people_write_is_nobodys(read, content, stay_apart):
    assert set(has_address(read(content))) == {not stay_apart}


def test_a_reply_keeps_an_address_that_is_its_own(read):
    rows = read(
        "id,parent,author,text,url\n"
        "1,,ann,Post,https://blog.example/post\n"
        "2,1,bob,Under the post's address,https://www.blog.example/post/\n"
        "3,1,cy,With an anchor,https://blog.example/post#comment-3\n"
        "4,1,di,On a page of its own,https://other.example/answer\n"
        "5,99,ed,Perhaps under a missing post's address,https://blog.example/missing\n"
        "1234567,99,flo,Its id is in its address,https://x.com/flo/status/1234567\n"
    )
    assert has_address(rows) == [True, False, True, True, False, True]


def test_a_labelled_thread_is_opened_by_its_earliest_row(read):
    rows = read("thread,text,published\nLeaks,Mine too,2026-01-03\nLeaks,It leaks,2026-01-02\nNoise,Loud,2026-01-04")
    assert [(row.local_id, row.thread) for row in rows] == [
        ("", "thread Leaks"),
        ("thread Leaks", ""),
        ("thread Noise", ""),
    ]


def test_a_threads_number_is_not_taken_for_a_posts(read):
    threads = [1, 1, 1, 2, 2, 3]
    rows = read("post_id,thread_id,text\n" + "".join(f"{n},{thread},Post\n" for n, thread in enumerate(threads, 1)))
    assert [row.thread for row in rows] == ["", "1", "1", "", "4", ""]


def test_a_missing_opener_stays_missing(read, saved):
    assert [row.thread for row in read("id,thread,text\n1,1,Post\n2,1,Reply\n3,9,Orphan")] == ["1", "1", "9"]
    assert next(read_file(saved("id,thread,text\n3,9,Reply"), is_part=True)).thread == "9"
