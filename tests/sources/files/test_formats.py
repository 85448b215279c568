import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from socialminer.errors import UserError
from socialminer.sources.files.reader import read_file
from socialminer.sources.records import Record, Skipped
from socialminer.sources.urls import canonical_url, is_home_page

SAMPLES = Path(__file__).parent / "samples"
EXPORTS = sorted(path for path in SAMPLES.iterdir() if path.with_suffix(".expected.json").exists())


def records(name):
    return [row for row in read_file(SAMPLES / name) if isinstance(row, Record)]


def identity(record):
    return (not is_home_page(record.url) and canonical_url(record.url)) or record.vendor_id or record.title


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.name)
def test_every_export_is_read_without_questions(path):
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    found = records(path.name)
    first = found[0]
    assert len(set(map(identity, found))) == expected["articles"]
    assert (first.title or first.text, first.url or None) == (expected["first"]["title"], expected["first"]["url"])
    assert expected["first"]["published"].startswith(first.published.isoformat().removesuffix("+00:00"))
    assert all(record.published for record in found)


def test_brandwatch_takes_no_reach_for_engagement():
    found = records("brandwatch-text.csv")
    assert [record.engagement for record in found[:3]] == [None, None, 20]


def test_meltwater_counts_a_withheld_post_without_its_notice():
    withheld = [record for record in records("meltwater-classic.csv") if is_home_page(record.url)]
    assert len({record.vendor_id for record in withheld}) == 2
    assert not any(record.title or record.text for record in withheld)


def test_meltwater_reveals_its_zone_in_the_id(read):
    rows = read("Date,URL,Hit Sentence,Document ID\n09/11/2026 11:15,https://a.example/1,Hello,1794212100000_ab\n")
    assert rows[0].published == datetime(2026, 11, 9, 8, 15, tzinfo=UTC)


def test_talkwalker_is_day_first_unless_a_row_says_otherwise(read):
    header = "url,indexed,published,content_snippet\nhttps://a.example/1,,03/04/26 08:00:00,a\n"
    assert read(header)[0].published.month == 4
    assert read(header + "https://a.example/2,,03/24/26 08:00:00,b\n")[0].published.month == 3


def test_x_pages_give_replies_and_expanded_links():
    found = records("twitter-v2-pages.jsonl")
    assert found[-1].parent == found[-1].thread == found[2].vendor_id
    assert found[1].links[0] == "https://blog.example.org/pinefold/story-2"
    assert records("twitter-twarc-table.csv")[4].text.count("\n") == 1


def test_reddit_comments_find_their_submission_in_the_other_file():
    submissions, comments = records("reddit-submissions.jsonl"), records("reddit-comments.jsonl")
    assert comments[0].thread == submissions[0].vendor_id
    assert [post.links for post in submissions[:2]] == [("https://news.example.com/rushbarrow/story-1",), ()]
    assert not any("[deleted]" in comment.author or "[removed]" in comment.text for comment in comments)


def test_only_gdelts_headlines_have_their_gaps_closed(read):
    title = "Dow tops 50 , 000 ( again )"
    assert read(f'url,title,seendate\nhttps://a.example/1,"{title}",')[0].title == "Dow tops 50,000 (again)"
    assert read(f'url,title\nhttps://a.example/1,"{title}"')[0].title == title


def test_a_plain_table_of_gdelts_headlines_is_told_by_most_of_them(read):
    spaced, typed = '"Dow tops 50 , 000 , says Dow"\n', '"Prices rise, and rise again"\n'
    assert read("title\n" + spaced * 3)[0].title == "Dow tops 50,000, says Dow"
    assert read("title\n" + spaced * 3 + typed * 9)[0].title == "Dow tops 50 , 000 , says Dow"


def test_newsapi_drops_retractions_and_cut_marks():
    rows = list(read_file(SAMPLES / "newsapi.json"))
    assert [row.reason for row in rows if isinstance(row, Skipped)] == ["The publisher retracted the article."]
    assert "chars]" not in rows[0].text


def test_nexis_loses_the_repeated_headline_and_the_by():
    first = records("nexis-results.xlsx")[0]
    assert (first.author, first.text[:15], first.local_id) == ("Example Writer A", "Examplia opened", "")


@pytest.mark.parametrize(
    "content", ["date,count,total_count,ratio\n2026-11-09,1,2,0.5\n", "Report:,Chart Data Export\n\nDay,Volume\n1,2\n"]
)
def test_an_export_of_totals_is_refused_with_advice(read, content):
    with pytest.raises(UserError, match=r"not articles: .* instead"):
        read(content)


WORDPRESS = """<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"
     xmlns:wp="http://wordpress.org/export/1.2/"><channel><title>Pump notes</title>
<wp:author><wp:author_login>ann</wp:author_login><wp:author_display_name>Ann</wp:author_display_name></wp:author>
<item><title>First winter</title><link>https://pump.example/winter/</link><dc:creator>ann</dc:creator>
  <content:encoded><![CDATA[<p>As <a href="https://b.example/x">Bob</a> says.</p>]]></content:encoded>
  <wp:post_id>7</wp:post_id><wp:post_date_gmt>2026-11-09 08:15:00</wp:post_date_gmt>
  <wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
  <wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_author>Bob</wp:comment_author>
    <wp:comment_content>Loud?</wp:comment_content><wp:comment_approved>1</wp:comment_approved></wp:comment>
  <wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_parent>1</wp:comment_parent>
    <wp:comment_content>No.</wp:comment_content><wp:comment_approved>1</wp:comment_approved></wp:comment>
  <wp:comment><wp:comment_id>3</wp:comment_id><wp:comment_approved>spam</wp:comment_approved></wp:comment></item>
<item><title>Secret plan</title><wp:post_id>8</wp:post_id><wp:status>draft</wp:status></item>
</channel></rss>"""


def test_a_wordpress_export_gives_public_posts_with_their_comments(read):
    post, question, answer, spam, draft = read(WORDPRESS, zone="Asia/Tokyo")
    assert (post.site, post.author, post.text, post.links) == (
        "Pump notes",
        "Ann",
        "As Bob says.",
        ("https://b.example/x",),
    )
    assert post.published == datetime(2026, 11, 9, 8, 15, tzinfo=UTC)
    assert (question.parent, answer.parent, answer.thread) == (post.local_id, question.local_id, post.local_id)
    assert len({canonical_url(row.url) for row in (post, question, answer)}) == 3
    assert "spam" in spam.reason
    assert draft == Skipped(5, "The post is not public.", "post-8")


def test_a_wordpress_export_may_declare_no_entities(read):
    with pytest.raises(UserError, match="damaged WordPress export"):
        read(WORDPRESS.replace("<rss", '<!DOCTYPE rss [<!ENTITY a "b">]><rss'))
